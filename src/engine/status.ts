import { advance } from "../core/fold.ts";
import type { RunState } from "../core/state.ts";
import { isLive } from "../store/runs.ts";

/** A journal that ends mid-run, with no process behind it, was killed: that is a pause. */
export async function asItStands(root: string, state: RunState): Promise<RunState> {
  if (state.status === "running" && !(await isLive(root, state.charter.run))) {
    const reasons = ["Its process ended without warning. Nothing is lost."];
    advance(state, { type: "run.paused", reasons, next: "slipway resume", at: state.updatedAt });
  }
  return state;
}
