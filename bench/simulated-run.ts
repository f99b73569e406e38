// A long journal, made by the real `decide` and `fold` on a simulated clock. Only the steps' results are made up.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadRoles } from "../src/agents/roles.ts";
import { decide } from "../src/core/decide.ts";
import type { Event, Happening } from "../src/core/events.ts";
import type { CheckSummary } from "../src/core/evidence.ts";
import { advance, fold } from "../src/core/fold.ts";
import type { Limits } from "../src/core/limits.ts";
import { keyOf, roleOf, type Step, taskOf } from "../src/core/steps.ts";

const LIMITS: Limits = {
  lanes: 8,
  budgetUsd: 5_000,
  unpricedTokens: 1e9,
  maxRounds: 5,
  maxAttempts: 3,
  batchTasks: 8,
  batchLines: 1_500,
  answers: "defaults",
  sandbox: true,
};
const USAGE = {
  inputTokens: 12,
  outputTokens: 240,
  cacheReadTokens: 9000,
  cacheWriteTokens: 800,
  calls: 1,
  costUsd: 0.01,
  model: "a-model",
  endpoint: "http://127.0.0.1",
};
const CHECK = { name: "test", kind: "unit", command: "npm test" } as const;
const SUMMARY: CheckSummary = {
  name: "test",
  kind: "unit",
  status: "passed",
  durationMs: 900,
  errors: [],
  errorCount: 0,
  notes: [],
};

/** With so many turns, a task leaves 50 events. */
export const USUAL_TURNS = 15;

/** A whole run of so many tasks. In each turn an agent reports what it does, and what that cost. */
export function simulatedRun(run: string, tasks: number, turns: number): Event[] {
  const source = { key: run, title: `A backlog of ${tasks} tasks`, taken: [] };
  const charter = {
    run,
    source,
    base: "0".repeat(40),
    fresh: false,
    projectKind: "library",
    roles: loadRoles("."),
    guidance: "",
  } as const;
  let now = Date.now() - tasks * 40_000;
  const events: Event[] = [{ type: "run.started", version: 1, charter, at: now }];
  const state = fold(events);
  const record = (...happenings: Happening[]): void => {
    for (const happening of happenings) {
      events.push({ ...happening, at: now });
      advance(state, structuredClone(events.at(-1) as Event));
    }
  };
  record(plan(tasks), { type: "sitting.started", limits: LIMITS, choices: { budgetUsd: LIMITS.budgetUsd } });

  const active: Array<{ step: Step; due: number }> = [];
  for (;;) {
    const { start, end } = decide(state, now);
    if (end) return [...events, { ...end, at: now }];
    for (const step of start) {
      record({ type: "step.started", step });
      const spread = (state.stepsStarted * 7_919) % 100;
      active.push({ step, due: now + (roleOf(step) ? 60_000 + spread * 2_400 : step.kind === "check" ? 25_000 : 300) });
    }
    const { step, due } = active.sort((a, b) => b.due - a.due).pop() as (typeof active)[number];
    const [key, role] = [keyOf(step), roleOf(step)];
    now = due;
    if (role) {
      const spent: Happening = { type: "spent", key, role, task: taskOf(step), usage: USAGE };
      for (let n = 0; n < turns; n += 1) record(spent, { type: "activity", key, text: `Edit src/module-${n}.ts` });
      record(spent);
    }
    record(resultOf(step, state.tip), { type: "step.ended", key });
  }
}

export function lines(events: Event[]): string {
  return events.map((event) => `${JSON.stringify(event)}\n`).join("");
}

/** Gives the run's folder. */
export function writeRun(root: string, run: string, events: Event[]): string {
  const dir = join(root, ".slipway", "runs", run);
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, "journal.jsonl"), lines(events));
  return dir;
}

function plan(size: number): Happening {
  const tasks = Array.from({ length: size }, (_, n) => ({
    id: `task-${n}`,
    detail: `Build feature ${n} of the backlog`,
    depends: [n - 12, ...(n % 3 === 0 ? [n - 17] : [])].flatMap((other) => (other >= 0 ? `task-${other}` : [])),
    covers: [`AC-${n}`],
  }));
  const criteria = tasks.map((_, n) => ({ id: `AC-${n}`, text: `Feature ${n} does what its description says.` }));
  return { type: "work.added", work: { context: "", sections: [], criteria, tasks, approved: true } };
}

export function resultOf(step: Step, tip: string): Happening {
  const filesOf = (task: string): string[] => [`src/${task}.ts`];
  switch (step.kind) {
    case "baseline":
      return { type: "baseline.taken", checks: [CHECK], summaries: [SUMMARY], stories: [] };
    case "show-plan":
      return { type: "plan.shown", hash: "plan" };
    case "develop": {
      const submission = { base: step.base, work: step.task, files: filesOf(step.task), summary: "Done." };
      return { type: "task.submitted", task: step.task, submission: { ...submission, testChanges: [], proofs: [] } };
    }
    case "merge": {
      const entries = step.tasks.map((task) => {
        const commit = Buffer.from(task).reverse().toString("hex").padEnd(40, "0");
        return { task, commit, files: filesOf(task), lines: 80, sensitive: [], newDependencies: [] };
      });
      return { type: "queue.merged", onto: step.onto, entries, conflicts: [] };
    }
    case "check":
      return {
        type: "batch.landed",
        commit: step.commit,
        tasks: step.tasks,
        summaries: [SUMMARY],
        evidence: {},
        staleStories: [],
      };
    case "review": {
      const { kind: _, criteria: ids, findings: __, ...range } = step;
      const criteria = ids.map((id, n) => {
        const proof = n % 7 === 6 ? undefined : ({ by: "test", what: `${id} holds`, commit: step.commit } as const);
        return { id, result: "pass", evidence: "Ran it.", proof } as const;
      });
      return { type: "review.finished", ...range, criteria, lookedAt: [], findings: [], lessons: [] };
    }
    case "seal":
      return { type: "run.sealed", tip, commit: tip };
    case "adopt":
      return { type: "plan.approved" };
    default:
      throw new Error(`The simulation has no result for the step ${step.kind}.`);
  }
}
