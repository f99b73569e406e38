import type { RunState } from "../core/state.ts";
import { listRuns, readRun } from "../store/runs.ts";

/** The most recently active first. One damaged journal must not stop work that has another source. */
export function readableRuns(root: string): RunState[] {
  return listRuns(root).flatMap((run) => {
    try {
      return readRun(root, run);
    } catch {
      return [];
    }
  });
}
