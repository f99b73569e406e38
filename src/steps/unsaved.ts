// Edits that no commit of the engine's can hold as they should be.
import type { Happening } from "../core/events.ts";
import type { TaskState } from "../core/state.ts";
import { some } from "../core/text.ts";
import type { HandedIn } from "../workspace/lanes/lane.ts";

const OR_ASK =
  'If the task cannot be done without that, answer "blocked", and say exactly what a person should change.';

/** Sends the task back, when it has such edits. */
export function refuseUnsaved(
  { task, fingerprint }: TaskState,
  { unfiltered, inSubmodules }: HandedIn,
): Happening | undefined {
  if (unfiltered.length > 0) {
    const report =
      `This project stores ${some(unfiltered)} through a git filter, such as encryption, which cannot run here. ` +
      `Remove each such file that you added, and restore the others with \`git show HEAD:path > path\`. ${OR_ASK}`;
    return { type: "task.returned", task: task.id, report, fingerprint: "filter" };
  }
  // It is told once, because a build may write there each time. The checks run without those files.
  if (inSubmodules.length === 0 || fingerprint === "submodule") return undefined;
  const report =
    `A submodule is another repository, so what was written there has been undone: ${some(inSubmodules)}. ` +
    `Make the change outside it. ${OR_ASK}`;
  return { type: "task.returned", task: task.id, report, fingerprint: "submodule" };
}
