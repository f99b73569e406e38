import { judgeBatch } from "../checks/evidence/index.ts";
import { UsageError } from "../core/errors.ts";
import type { Closing } from "../core/outcome.ts";
import { branchOf, type RunState } from "../core/state.ts";
import { some } from "../core/text.ts";
import { outsideEntry } from "../steps/check.ts";
import { benchOf } from "../steps/context.ts";
import { dropsBase } from "../steps/run-branch.ts";
import type { Config } from "../store/config/types.ts";
import type { Journal } from "../store/journal.ts";
import { mergeCommits } from "../workspace/git/close.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { openWorkspace } from "../workspace/open.ts";

export interface JoinOptions {
  signal?: AbortSignal;
  /** Told when closing will take a while, and why. */
  onNote?(text: string): void;
}

/** The commit that holds both the person's work and the run's. One that is new is checked first. */
export async function join(
  repo: Repo,
  config: Config,
  { state, dir }: Journal,
  theirs: string | undefined,
  ours: string,
  { signal, onNote }: JoinOptions,
): Promise<{ commit: string } | Pick<Closing, "reasons" | "next">> {
  if (!theirs) return { commit: ours };
  const { next, ...merged } = await combine(repo, state, theirs, ours);
  if ("conflicts" in merged)
    return { reasons: [`Your branch has moved, and conflicts with the run in ${some(merged.conflicts)}.`], next };
  if (merged.commit === ours || merged.commit === theirs) return merged;

  onNote?.("Your branch has moved, so the checks run on the merge first.");
  const workspace = openWorkspace(repo, config);
  try {
    const judgement = await judgeBatch(await benchOf({ repo, config, dir, signal, lanes: workspace.lanes }), {
      base: theirs,
      entries: [outsideEntry("person", merged.commit)],
      checks: state.checks,
      stories: [...state.stories.values()],
      allStories: true,
    });
    if (judgement.verdict === "unverified")
      throw new UsageError(
        `Could not verify the merge: ${judgement.cause}`,
        `Nothing has moved, and the work is on ${branchOf(state.charter.run)}. Mend that, then run \`slipway close\` again.`,
      );
    if (judgement.verdict !== "red") return merged;
    return {
      reasons: [`Your branch has moved, and the checks fail when the run is merged with it.\n${judgement.report}`],
      next,
    };
  } finally {
    await workspace.close();
  }
}

/** Moves nothing. `next` is how a person goes on if the result will not do. */
async function combine(
  repo: Repo,
  { charter, source }: RunState,
  theirs: string,
  ours: string,
): Promise<({ commit: string } | { conflicts: string[] }) & { next: string }> {
  const [{ base }, branch] = [charter, branchOf(charter.run)];
  const then = "switch back, and run: slipway resume";
  if (await dropsBase(repo, base, theirs, ours)) {
    const next = `git rebase --onto ${theirs} ${base} ${branch}, ${then}`;
    const message = `${source.title}\n\nSlipway-Run: ${charter.run}`;
    const applied = await repo.applyChange({ base, work: ours, onto: theirs, message });
    const conflicts = [...applied.conflicts, ...applied.staleLockfiles];
    return conflicts.length > 0
      ? { conflicts, next }
      : { commit: applied.changes.length > 0 ? applied.commit : theirs, next };
  }
  const next = `merge your branch into ${branch}, ${then}`;
  if (await repo.isAncestor(theirs, ours)) return { commit: ours, next };
  if (await repo.isAncestor(ours, theirs)) return { commit: theirs, next };
  return { ...(await mergeCommits(repo, theirs, ours, `Merge ${branch}\n\n${source.title}`)), next };
}
