import { EXIT } from "../../core/exit.ts";
import { some } from "../../core/text.ts";
import { handMarks } from "../../engine/hand-marks.ts";
import { openRepo } from "../../workspace/git/repo.ts";
import { tell } from "../output.ts";

/** Run by a git hook. `git commit -a` stages into an index of its own, which it names in the environment. */
export async function guard(): Promise<number> {
  const marked = await handMarks(await openRepo("."), process.env.GIT_INDEX_FILE);
  if (marked.length === 0) return EXIT.ok;
  for (const { path, ids } of marked) tell(`slipway: ${path} changes the progress of ${some(ids)} by hand.`);
  tell("Slipway marks an item when it has verified it. To commit this all the same, use `git commit --no-verify`.");
  return EXIT.failed;
}
