// A long run's journal, made by driving the real `decide` with steps that succeed at once.
import { loadRoles } from "../../dist/agents/roles.js";
import { decide } from "../../dist/core/decide.js";
import { type Event, type Happening, JOURNAL_VERSION } from "../../dist/core/events.js";
import { advance, fold } from "../../dist/core/fold.js";
import { keyOf, roleOf, type Step, taskOf } from "../../dist/core/steps.js";
import { limitsOf } from "../../dist/engine/limits.js";
import { defaultConfig } from "../../dist/store/config/defaults.js";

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
const SUMMARY = {
  name: "test",
  kind: "unit" as const,
  status: "passed" as const,
  durationMs: 900,
  errors: [],
  errorCount: 0,
  notes: [],
};
/** For each task, beside its turns. */
const STEP_EVENTS = 5;

export function longJournal(run: string, size: number, length: number): string {
  const source = { key: "file:plan.md", title: "A long run", taken: [] };
  const charter = {
    run,
    source,
    base: hash(0),
    fresh: false,
    projectKind: "library" as const,
    roles: loadRoles("."),
    guidance: "",
  };
  const events: Event[] = [{ type: "run.started", version: JOURNAL_VERSION, charter, at: 0 }];
  const state = fold(events);
  const record = (happening: Happening): void => {
    events.push({ ...happening, at: events.length * 200 });
    advance(state, events.at(-1) as Event);
  };
  const tasks = Array.from({ length: size }, (_, n) => ({
    id: `task-${n}`,
    detail: `Build part ${n}.`,
    depends: n < 16 ? [] : [`task-${n - 16}`],
    covers: [`C${n}`],
  }));
  record({
    type: "work.added",
    work: { context: "", sections: [], tasks, criteria: tasks.map(({ detail }, n) => ({ id: `C${n}`, text: detail })) },
  });
  record({
    type: "sitting.started",
    choices: {},
    limits: limitsOf({ ...defaultConfig(), budgetUsd: 1e6 }, { answers: "defaults" }),
  });
  for (let decision = decide(state, 0); !decision.end; decision = decide(state, 0)) {
    for (const step of decision.start) record({ type: "step.started", step });
    for (const step of decision.start) {
      const [key, role] = [keyOf(step), roleOf(step) ?? ""];
      for (let turn = 0; step.kind === "develop" && turn < (length / size - STEP_EVENTS) / 2 + 1; turn += 1) {
        record({ type: "activity", key, text: `Read src/parts/${step.task}.js` });
        record({ type: "spent", key, role, task: taskOf(step), usage: USAGE });
      }
      record(resultOf(step, events.length, state.tip));
      record({ type: "step.ended", key });
    }
  }
  record(decide(state, 0).end as Happening);
  return events.map((event) => `${JSON.stringify(event)}\n`).join("");
}

function hash(number: number): string {
  return number.toString(16).padEnd(40, "g");
}

export function resultOf(step: Step, serial: number, tip: string): Happening {
  switch (step.kind) {
    case "baseline":
      return {
        type: "baseline.taken",
        checks: [{ name: "test", kind: "unit", command: "npm test" }],
        summaries: [SUMMARY],
        stories: [],
      };
    case "show-plan":
      return { type: "plan.shown", hash: "" };
    case "develop": {
      const submission = {
        base: step.base,
        work: hash(serial),
        files: [`src/parts/${step.task}.js`],
        summary: "Built it, with a test.",
        testChanges: [],
        proofs: [],
      };
      return { type: "task.submitted", task: step.task, submission };
    }
    case "merge": {
      const entries = step.tasks.map((task, n) => ({
        task,
        commit: hash(serial * 64 + n),
        files: [`src/parts/${task}.js`],
        lines: 80,
        sensitive: [],
        newDependencies: [],
      }));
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
      const criteria = step.criteria.map((id) => ({ id, result: "pass" as const, evidence: "Ran it." }));
      return { ...step, type: "review.finished", criteria, lookedAt: [], findings: [], lessons: [] };
    }
    case "seal":
      return { type: "run.sealed", tip, commit: tip };
    default:
      return { type: "plan.approved" };
  }
}
