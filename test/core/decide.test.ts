import { expect, test } from "vitest";
import { decide } from "../../src/core/decide.ts";
import { advance, fold } from "../../src/core/fold.ts";
import { keyOf } from "../../src/core/steps.ts";
import { CHARTER, LIMITS } from "./simulate.ts";

/** A run whose plan is approved. `tasks` gives each task's own fields, by id. */
function planned(tasks, limits = {}) {
  const list = Object.entries(tasks).map(([id, own]) => ({ id, detail: id, depends: [], covers: [id], ...own }));
  const state = fold([{ type: "run.started", version: 1, charter: CHARTER, at: 0 }]);
  const record = (...happenings) => {
    for (const happening of happenings) advance(state, { at: 0, ...happening });
  };
  record(
    {
      type: "work.added",
      work: { context: "", sections: [], tasks: list, criteria: list.map(({ id }) => ({ id, text: id })) },
    },
    { type: "sitting.started", limits: { ...LIMITS, ...limits }, choices: {} },
    { type: "baseline.taken", checks: [{ name: "test", kind: "unit", command: "t" }], summaries: [], stories: [] },
    { type: "plan.approved" },
  );
  const start = (now = 0) => {
    const steps = decide(state, now).start;
    record(...steps.map((step) => ({ type: "step.started", step, at: now })));
    return steps.map(keyOf);
  };
  const queue = (task) => {
    const onto = state.queue.at(-1)?.commit ?? state.tip;
    const change = { task, commit: `after-${task}`, files: [task], lines: 1, sensitive: [], newDependencies: [] };
    record(
      { type: "task.submitted", task, submission: { files: [task] } },
      { type: "step.ended", key: `develop:${task}` },
      { type: "queue.merged", onto, entries: [change], conflicts: [] },
    );
  };
  const land = (...ids) =>
    record(
      {
        type: "batch.landed",
        commit: `after-${ids.at(-1)}`,
        tasks: ids,
        summaries: [],
        evidence: {},
        staleStories: [],
      },
      { type: "step.ended", key: "check" },
    );
  return { state, record, start, queue, land };
}

test("the longest chain starts first, and a task starts as its own dependency lands, with no waves", () => {
  const run = planned({ lone: {}, slow: {}, root: {}, next: { depends: ["root"] } }, { lanes: 2 });
  expect(run.start()).toEqual(["develop:root", "develop:lone"]);
  run.queue("root");
  run.land("root");
  expect(run.start()).toEqual(["develop:slow"]);
  run.queue("slow");
  expect(run.start()).toEqual(["check", "develop:next"]);
});

test("by preference, a task does not start beside one that touches the same paths", () => {
  const tasks = { a: { paths: ["src/api"] }, b: { paths: ["src/api/users.js"] }, c: { paths: ["src/apiary"] } };
  expect(planned(tasks, { lanes: 2 }).start()).toEqual(["develop:a", "develop:c"]);
  expect(planned(tasks, { lanes: 3 }).start()).toHaveLength(3);
});

test("a task builds on a queued commit only once checks have been passing", () => {
  const run = planned({ a: {}, b: {}, c: {}, d: {}, onA: { depends: ["a"] }, onD: { depends: ["d"] } });
  run.start();
  for (const task of ["a", "b", "c"]) run.queue(task);
  expect(run.start()).toEqual(["check"]);
  run.land("a", "b", "c");
  run.queue("d");
  const bases = decide(run.state, 0).start.flatMap((step) => (step.kind === "develop" ? [[step.task, step.base]] : []));
  expect(Object.fromEntries(bases)).toEqual({ onA: "after-c", onD: "after-d" });
});

test("a finished task's lane is kept, while it is merged, for a dependent with more behind it", () => {
  const chain = { next: { depends: ["root"] }, last: { depends: ["next"] } };
  const run = planned({ first: {}, root: { depends: ["first"] }, ...chain, lone: {} }, { lanes: 1 });
  run.start();
  run.queue("first");
  run.land("first");
  expect(run.start()).toEqual(["develop:root"]);
  run.record(
    { type: "task.submitted", task: "root", submission: { files: ["root"] } },
    { type: "step.ended", key: "develop:root" },
  );
  expect(run.start()).toEqual(["merge"]);
  expect(run.start()).toEqual([]);
  run.queue("root");
  expect(run.start()).toEqual(["check", "develop:next"]);
});

test("a red batch is halved until one task is left, and those behind the culprit are merged again", () => {
  const run = planned({ a: {}, b: {}, c: {}, d: {} });
  run.start();
  for (const task of "abcd") run.queue(task);
  const nextCheck = () => decide(run.state, 0).start.find(({ kind }) => kind === "check").tasks;
  run.record({ type: "batch.split", tasks: nextCheck() });
  expect(nextCheck()).toEqual(["a", "b"]);
  run.land("a", "b");
  expect(nextCheck()).toEqual(["c"]);
  run.record({ type: "task.returned", task: "c", report: "red", fingerprint: "f" });
  expect(decide(run.state, 0).start).toContainEqual({ kind: "merge", onto: "after-b", tasks: ["d"] });
});

test("after a throttle nothing starts until its time, and then sessions come back one by one", () => {
  const run = planned(Object.fromEntries([..."abcdefgh"].map((id) => [id, {}])));
  const keys = run.start();
  run.record(
    { type: "throttled", until: 60_000, reason: "429" },
    ...keys.map((key) => ({ type: "step.ended", key, cut: true })),
  );
  expect(decide(run.state, 1000)).toMatchObject({ start: [], wakeAt: 60_000, end: undefined });
  const started = [60, 61, 62, 63, 64, 65].map((second) => run.start(second * 1000).length);
  expect(started).toEqual([1, 1, 1, 1, 0, 0]);
});
