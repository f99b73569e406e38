// Where the merge queue becomes the limit: the real `decide`, with a simulated clock and simulated workers.
import { loadRoles } from "../dist/agents/roles.js";
import { decide } from "../dist/core/decide.js";
import { type Happening, JOURNAL_VERSION } from "../dist/core/events.js";
import { advance, fold } from "../dist/core/fold.js";
import { keyOf, roleOf, type Step } from "../dist/core/steps.js";
import { limitsOf } from "../dist/engine/limits.js";
import { defaultConfig } from "../dist/store/config/defaults.js";
import { resultOf } from "./simulated-run.ts";

const MINUTE = 60_000;
const LANES_EACH = 4;
const TASKS = 2000;
const DEVELOP_MINUTES = 10;
const REVIEW_MINUTES = 3;
const MERGE_MS_FOR_A_TASK = 100;

/** Tasks landed in an hour. `redShare` of the tasks fail their first check, and are found by splitting the batch. */
function simulate(workers: number, checkMinutes: number, redShare: number): number {
  let [seed, now] = [1, 0];
  const random = (): number => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const source = { key: "file:plan.md", title: "Plan", taken: [] };
  const charter = { run: "fleet", source, base: "base", fresh: false, roles: loadRoles("."), guidance: "" };
  const state = fold([
    { type: "run.started", version: JOURNAL_VERSION, charter: { ...charter, projectKind: "library" }, at: 0 },
  ]);
  const record = (happening: Happening): void => advance(state, { ...happening, at: now });
  const tasks = Array.from({ length: TASKS }, (_, n) => ({ id: `t${n}`, detail: "", depends: [], covers: [`C${n}`] }));
  const criteria = tasks.map((_, n) => ({ id: `C${n}`, text: "" }));
  const lanes = workers * LANES_EACH;
  record({ type: "work.added", work: { context: "", sections: [], tasks, criteria } });
  record({
    type: "sitting.started",
    choices: {},
    limits: limitsOf({ ...defaultConfig(), lanes }, { answers: "defaults" }),
  });

  const faulty = new Set(tasks.filter(() => random() < redShare).map(({ id }) => id));
  const outcomeOf = (step: Step): Happening => {
    const culprit = step.kind === "check" && step.tasks.find((task) => faulty.has(task));
    if (!culprit) return resultOf(step, state.tip);
    if (step.tasks.length > 1) return { type: "batch.split", tasks: step.tasks };
    faulty.delete(culprit);
    return { type: "task.returned", task: culprit, report: "", fingerprint: "" };
  };
  /** When each of the workers' lanes is next free. Developers and reviewers share them. */
  const freeAt: number[] = Array(lanes).fill(0);
  const endOf = (step: Step): number => {
    if (step.kind === "check") return now + checkMinutes * MINUTE;
    if (step.kind === "merge") return now + step.tasks.length * MERGE_MS_FOR_A_TASK;
    if (!roleOf(step)) return now;
    const lane = freeAt.indexOf(Math.min(...freeAt));
    const minutes = (step.kind === "develop" ? DEVELOP_MINUTES : REVIEW_MINUTES) * (0.5 + random());
    freeAt[lane] = Math.max(now, freeAt[lane] as number) + minutes * MINUTE;
    return freeAt[lane];
  };

  const running: Array<{ step: Step; end: number }> = [];
  // The middle of the run, which leaves out its ramp and its tail.
  const from = 2 * (DEVELOP_MINUTES + checkMinutes) * MINUTE;
  const to = from + Math.max(180, 100 * checkMinutes) * MINUTE;
  let begun: { at: number; landed: number } | undefined;
  while (now < to && state.byStatus.landed.size < TASKS * 0.75) {
    const { start } = decide(state, now);
    for (const step of start) {
      record({ type: "step.started", step });
      running.push({ step, end: endOf(step) });
    }
    if (start.length > 0) continue;
    const next = running.sort((a, b) => b.end - a.end).pop();
    if (!next) throw new Error("The simulated run is stuck.");
    now = next.end;
    record(outcomeOf(next.step));
    record({ type: "step.ended", key: keyOf(next.step) });
    if (now >= from) begun ??= { at: now, landed: state.byStatus.landed.size };
  }
  const { at = 0, landed = 0 } = begun ?? {};
  return ((state.byStatus.landed.size - landed) * 60 * MINUTE) / (now - at);
}

const WORKERS = [5, 10, 25, 100];
console.log(`Tasks landed in an hour, with ${LANES_EACH} lanes for each worker.\n`);
console.log(`| checks | red tasks | ${WORKERS.map((count) => `${count} workers`).join(" | ")} |`);
console.log(`|---|---|${"--:|".repeat(WORKERS.length)}`);
for (const minutes of [0.5, 2, 10]) {
  for (const red of [0, 0.05]) {
    const rates = WORKERS.map((workers) => Math.round(simulate(workers, minutes, red)));
    console.log(`| ${minutes} min | ${red * 100}% | ${rates.join(" | ")} |`);
  }
}
