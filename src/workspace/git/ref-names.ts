// The refs that belong to a run.
import { branchOf, type RunState } from "../../core/state.ts";
import { slug } from "../../core/text.ts";
import { hashOf } from "../../store/hash.ts";

export function branchRef(run: string): string {
  return `refs/heads/${branchOf(run)}`;
}

export function refsOf(run: string): string {
  return `refs/slipway/${run}`;
}

/** A task's edits so far. */
export function workRef({ charter }: RunState, task: string): string {
  const name = slug(task, "task");
  return `${refsOf(charter.run)}/work/${name === task ? name : `${name}_${hashOf(task, 6)}`}`;
}

/** The engine's newest commit, which keeps the merge queue from git's garbage collector. */
export function queueRef({ charter }: RunState): string {
  return `${refsOf(charter.run)}/queue`;
}
