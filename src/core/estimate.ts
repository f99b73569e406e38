import { draftOf } from "./draft.ts";
import type { RunState } from "./state.ts";
import { doneCount } from "./task-index.ts";

/** Assumed for a task with its share of review, until this run has figures of its own. */
const USD_FOR_TASK = [0.3, 1.5] as const;
const USD_TO_VERIFY = [0.05, 0.3] as const;
const USD_FOR_ERRAND = [0.1, 0.8] as const;
const CRITERIA_IN_TASK = 4;
const TASKS_IN_SECTION = 3;
const TASKS_IN_REQUEST = [1, 5] as const;

/** The low and high guess at what the whole run will have cost. */
export function estimateUsd(state: RunState): [number, number] {
  const landed = state.byStatus.landed.size;
  const seen = state.spend.usd / (landed + (state.byStatus.running.size + state.queue.length) / 2);
  const { verifies } = state.charter;
  const [low, high] = verifies ? USD_TO_VERIFY : landed >= 2 ? [seen * 0.7, seen * 1.4] : USD_FOR_TASK;
  const [fewest, most] = verifies ? [state.recheck.size, state.recheck.size] : tasksLeft(state);
  const before = (end: 0 | 1): number => state.spend.usd + state.openErrands.size * USD_FOR_ERRAND[end];
  return [before(0) + fewest * low, before(1) + (most + sprintsLeft(state) * TASKS_IN_REQUEST[1]) * high];
}

function sprintsLeft({ goal, limits }: RunState): number {
  return goal ? Math.max(0, (limits.maxSprints ?? 0) - goal.sprints) : 0;
}

function tasksLeft(state: RunState): readonly [number, number] {
  const planned = state.tasks.size - doneCount(state) - state.byStatus.failed.size;
  const intake = state.intakes[0];
  if (!intake) return [planned, planned];
  if (intake.request !== undefined && !intake.spec)
    return [planned + TASKS_IN_REQUEST[0], planned + TASKS_IN_REQUEST[1]];
  const drafted = draftOf(state, intake).tasks.filter((task) => !task.imported && !state.tasks.has(task.id)).length;
  const criteria = intake.features ?? intake.criteria.filter(({ imported }) => !imported).length;
  const guessed = Math.ceil(criteria / CRITERIA_IN_TASK) || intake.sections.length * TASKS_IN_SECTION;
  const tasks = planned + (drafted || guessed);
  return [tasks, tasks];
}
