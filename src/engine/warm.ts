import { firstTaskCount } from "../core/draft.ts";
import { requiredReviewers } from "../core/review.ts";
import type { RunState } from "../core/state.ts";
import { tasksWith } from "../core/task-index.ts";
import type { Listener } from "../store/journal.ts";
import type { Purpose } from "../workspace/lanes/lanes.ts";
import type { Workspace } from "../workspace/open.ts";

/** A batch's head, and its new tests without the change, are checked side by side. */
const CHECK_LANES = 2;

/** Sets lanes up while a model thinks or a person reads, so that no later step waits for an install. */
export function warmLanes(workspace: Workspace): Listener {
  const warmed = new Map<Purpose, number>();
  return (event, state) => {
    const warm = (purpose: Purpose, count: number): void => {
      if (count <= (warmed.get(purpose) ?? 0)) return;
      warmed.set(purpose, count);
      // Whoever needs the lane will meet any failure.
      workspace.lanes().then(
        (lanes) => lanes.warm(purpose, state.tip, count),
        () => {},
      );
    };
    if (event.type === "step.started" && event.step.kind === "approve") {
      warm("develop", Math.min(state.limits.lanes, firstTaskCount(state) || 1));
    }
    if (event.type !== "session.opened" || state.charter.verifies || event.key.startsWith("errand:")) return;
    warm("develop", lanesSoonNeeded(state));
    if (state.byStatus.running.size === 0) return;
    warm("check", CHECK_LANES);
    warm("qa", 1);
    warm("read", requiredReviewers(state).length - 1);
  };
}

/** A finished task's lane goes to one of its dependents. Each of the others needs one more. */
function lanesSoonNeeded(state: RunState): number {
  const needed = tasksWith(state, "running").reduce((sum, { dependents }) => sum + Math.max(1, dependents.length), 0);
  return Math.max(1, Math.min(needed, state.limits.lanes));
}
