import { draftOf } from "../../core/draft.ts";
import type { RunState, TaskState, TaskStatus } from "../../core/state.ts";
import { newTaskState } from "../../core/task-index.ts";
import { headline } from "../../core/text.ts";
import { describeSpend } from "../../report/usage-text.ts";
import { fits } from "./fits.ts";

export interface TaskRow {
  id: string;
  title: string;
  status: TaskStatus;
  depends: string[];
  returns: number;
  cost: string;
}

export interface TaskDetail extends TaskRow {
  detail: string;
  dependents: string[];
  covers: string[];
  reason?: string;
  /** Why it was last sent back. */
  feedback?: string;
  /** Its developer's claim. */
  summary?: string;
  told: string[];
  /** Its place among the run's landings. */
  landing?: number;
  can: Record<"note" | "retry" | "skip", boolean>;
}

export function taskRows(state: RunState): TaskRow[] {
  return [...state.tasks.values(), ...proposedTasks(state)].map(rowOf);
}

export function taskDetail(state: RunState, id: string): TaskDetail | undefined {
  const found = state.tasks.get(id) ?? proposedTasks(state).find(({ task }) => task.id === id);
  if (!found) return undefined;
  const { task, dependents, reason, feedback, submission, told, landing } = found;
  const can = {
    note: fits(state, { kind: "note", task: id, text: "" }),
    retry: fits(state, { kind: "retry", task: id }),
    skip: fits(state, { kind: "skip", task: id }),
  };
  const about = { detail: task.detail, covers: task.covers, summary: submission?.summary };
  return { ...rowOf(found), ...about, dependents, reason, feedback, told, landing, can };
}

function rowOf({ task, status, attempts, costUsd, unpricedTokens }: TaskState): TaskRow {
  const cost = describeSpend({ usd: costUsd, unpricedTokens });
  return { id: task.id, title: headline(task.detail), status, depends: task.depends, returns: attempts, cost };
}

/** Those of a plan that waits for approval, which should be seen before it is given. */
function proposedTasks(state: RunState): TaskState[] {
  const [intake] = state.intakes;
  const tasks = intake?.shown ? draftOf(state, intake).tasks : [];
  return tasks.filter(({ id }) => !state.tasks.has(id)).map(newTaskState);
}
