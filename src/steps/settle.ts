// What a step's results do to the person's repository. Wherever the step ran, this happens beside the journal.
import type { Happening } from "../core/events.ts";
import { canLand } from "../core/queue.ts";
import { addLessons } from "../store/memory.ts";
import type { RunContext } from "./context.ts";
import { moveBranch } from "./run-branch.ts";

export async function settle(results: Happening[], context: RunContext): Promise<Happening[]> {
  for (const result of results) {
    if (result.type === "review.finished" && result.lessons.length > 0) addLessons(context.repo.root, result.lessons);
    if (result.type !== "batch.landed") continue;
    // The queue has changed since the checks began.
    if (!canLand(context.state, result)) return [];
    const moved = await moveBranch(context, result.commit);
    if (moved) return [moved];
  }
  return results;
}
