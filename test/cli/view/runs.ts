// Runs in a given state, folded from events.
import { advance, fold } from "../../../src/core/fold.ts";
import { keyOf } from "../../../src/core/steps.ts";
import { limitsOf } from "../../../src/engine/limits.ts";
import { defaultConfig } from "../../../src/store/config/defaults.ts";

export const START = new Date(2030, 0, 1, 9).getTime();
const TOKENS = { inputTokens: 10, outputTokens: 10, cacheReadTokens: 0, cacheWriteTokens: 0, calls: 1 };

/** `tasks` maps an id to the ids that it depends on. */
export function makeRun(tasks = {}, { title = "A shop", lanes = 8 } = {}) {
  const source = { key: "shop", title, taken: [] };
  const charter = { run: "shop", source, base: "base", projectKind: "library", roles: { qa: {}, developer: {} } };
  const events = [{ type: "run.started", version: 1, charter, at: START }];
  const run = {
    events,
    state: fold(events),
    now: START,
    record(happening) {
      events.push({ ...happening, at: run.now });
      advance(run.state, events.at(-1));
    },
    sit: () =>
      run.record({
        type: "sitting.started",
        choices: {},
        limits: { ...limitsOf(defaultConfig(), { answers: "person" }), lanes },
      }),
    wait(seconds) {
      run.now += seconds * 1000;
    },
    start(step, text) {
      run.record({ type: "step.started", step });
      if (text) run.record({ type: "activity", key: keyOf(step), text });
    },
    develop: (task, text) => run.start({ kind: "develop", task, role: "developer", base: "base" }, text),
    submit(task, costUsd = 1) {
      const key = `develop:${task}`;
      run.record({ type: "spent", key, role: "developer", task, usage: { ...TOKENS, costUsd } });
      run.record({ type: "task.submitted", task, submission: { files: ["a"], testChanges: [], proofs: [] } });
      run.record({ type: "step.ended", key });
    },
    land(task) {
      const entry = { task, commit: task, files: ["a"], lines: 10, sensitive: [], newDependencies: [] };
      run.record({ type: "queue.merged", onto: run.state.tip, entries: [entry], conflicts: [] });
      run.record({ type: "batch.landed", commit: task, tasks: [task], summaries: [], evidence: {}, staleStories: [] });
    },
  };
  run.sit();
  const planned = Object.entries(tasks).map(([id, depends]) => ({ id, detail: `Build ${id}.`, depends, covers: [] }));
  if (planned.length > 0) {
    run.record({ type: "work.added", work: { context: "", sections: [], criteria: [], tasks: planned } });
    run.record({ type: "plan.approved" });
  }
  return run;
}

/** Something in every row of the board. */
export function busyRun(activity = "Edit src/cart.ts", title = "A shop") {
  const ids = ["schema", "login", "cart", "search", "orders", "payment", "export", "admin"];
  const run = makeRun(Object.fromEntries(ids.map((id) => [id, id === "admin" ? ["cart"] : []])), { title });
  for (const id of ["schema", "login", "orders", "payment", "export"]) run.develop(id);
  run.wait(240);
  for (const id of ["schema", "login", "orders"]) run.submit(id);
  for (const id of ["schema", "login"]) run.land(id);
  run.record({ type: "task.parked", task: "payment", question: "Which provider?" });
  for (let attempt = 0; attempt < 3; attempt += 1) {
    run.develop("export");
    run.record({ type: "task.returned", task: "export", report: "Tests fail.", fingerprint: "same" });
  }
  for (const id of ["payment", "export"]) run.record({ type: "step.ended", key: `develop:${id}`, cut: true });
  run.develop("cart", activity);
  run.wait(50);
  run.develop("search");
  run.start({ kind: "review", role: "qa", from: 0, to: 2, criteria: [], findings: [] }, "Bash npm test");
  run.start({ kind: "check", commit: "orders", tasks: ["orders"] });
  run.record({ type: "throttled", until: run.now + 102_000, reason: "The API is busy." });
  run.wait(12);
  return run;
}
