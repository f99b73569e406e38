import type { RunState } from "../../core/state.ts";
import { diffs } from "../../workspace/git/diff.ts";
import type { Repo } from "../../workspace/git/repo.ts";

export interface Patch {
  text: string;
  /** Why there is no text. */
  problem?: string;
}

const COMMIT = /^[0-9a-f]{40,64}$/;
const LOST: Patch = { text: "", problem: "Git cannot show this change: its commit is no longer in the repository." };

/** What each of these landings changed. One that the run does not have is left out. */
export async function patchesOf(
  repo: Repo,
  { history, charter }: RunState,
  landings: number[],
): Promise<Map<number, Patch>> {
  const ranges = landings
    .map((landing) => ({
      landing,
      from: history[landing - 1]?.commit ?? charter.base,
      to: history[landing]?.commit ?? "",
    }))
    // A journal can arrive with a clone, so what it calls a commit must not reach git as anything else.
    .filter(({ from, to }) => COMMIT.test(from) && COMMIT.test(to));
  const input = ranges.map(({ from, to }) => `${from}\n${to}\n`).join("");
  const found = await repo.git(["cat-file", "--batch-check=%(objecttype) %(objectname)"], { input });
  const objects = new Set(found.split("\n"));
  const kept = ranges.filter(({ from, to }) => objects.has(`commit ${from}`) && objects.has(`commit ${to}`));
  const texts = await diffs(repo, kept);
  const patches = new Map(ranges.map(({ landing }) => [landing, LOST]));
  for (const [index, { landing }] of kept.entries()) patches.set(landing, { text: texts[index] as string });
  return patches;
}
