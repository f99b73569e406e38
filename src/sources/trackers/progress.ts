// Where an issue stands by the engine's evidence.
import { unsettledFindings } from "../../core/findings.ts";
import { reviewedUpTo } from "../../core/review.ts";
import type { RunState, TaskState } from "../../core/state.ts";
import { tasksCovering } from "../../core/tracker.ts";

/** `failing` has landed, and has been found wanting. Undefined: this run has done nothing about it. */
export type Progress = "started" | "failing" | "done" | undefined;

/** Done: landed, passed by QA, read by every reviewer, and with no finding open against it or its files. */
export function progressOf(state: RunState, criterion: string, reviewed: number = reviewedUpTo(state)): Progress {
  const tasks = tasksOf(state, criterion);
  if (!tasks.some(({ status, attempts, session }) => status !== "waiting" || attempts > 0 || session)) return undefined;
  const result = state.criteria.get(criterion)?.report?.result;
  if (result !== "pass") return result ? "failing" : "started";
  if (!tasks.every(({ landing }) => landing !== undefined && landing < reviewed)) return "started";
  const files = tasks.flatMap(({ landing = -1 }) => state.history[landing]?.files ?? []);
  // A finding that names neither a criterion nor a file may be about anything.
  const isContested = unsettledFindings(state).some(({ criterion: about, finding: { file } }) =>
    about ? about === criterion : !file || files.includes(file),
  );
  return isContested ? "started" : "done";
}

export function tasksOf(state: RunState, criterion: string): TaskState[] {
  return tasksCovering(state, criterion).filter(({ status }) => status !== "skipped" && status !== "imported");
}
