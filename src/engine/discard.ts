import { requireOpen } from "../core/ended.ts";
import { UsageError } from "../core/errors.ts";
import { branchOf } from "../core/state.ts";
import { owe, sendOwed } from "../sources/trackers/owed.ts";
import type { Journal } from "../store/journal.ts";
import { branchRef, refsOf } from "../workspace/git/ref-names.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { recoverLanes } from "../workspace/lanes/upkeep.ts";

export interface Discarded {
  run: string;
  /** The ref that still holds what had landed. Unfinished work lies beside it. */
  kept: string;
  /** Why its tracker has not been told yet. */
  untold?: string;
}

export async function discardRun(repo: Repo, journal: Journal): Promise<Discarded> {
  const { charter, tip } = journal.state;
  const { run } = charter;
  requireOpen(journal.state);
  const worktree = await repo.checkedOutAt(branchOf(run));
  if (worktree)
    throw new UsageError(
      `The run branch is checked out in ${worktree}.`,
      "Nothing was removed. Switch to another branch there, then run `slipway discard` again.",
    );
  await recoverLanes(repo);
  const kept = `${refsOf(run)}/discarded`;
  await repo.setRef(kept, (await repo.resolve(branchRef(run))) ?? tip);
  owe(journal);
  journal.record({ type: "run.discarded" });
  await repo.deleteRefs(branchRef(run));
  return { run, kept, untold: await sendOwed(repo.root, journal) };
}
