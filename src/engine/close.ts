// The person's word: only here does their branch move.
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { requireOpen } from "../core/ended.ts";
import { UsageError } from "../core/errors.ts";
import type { Closing } from "../core/outcome.ts";
import { branchOf, type RunState } from "../core/state.ts";
import { owe, sendOwed } from "../sources/trackers/owed.ts";
import { withProgress } from "../steps/marks.ts";
import type { Config } from "../store/config/types.ts";
import type { Journal } from "../store/journal.ts";
import { advanceCheckout } from "../workspace/git/close.ts";
import { branchRef, refsOf } from "../workspace/git/ref-names.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { recoverLanes } from "../workspace/lanes/upkeep.ts";
import { shippable } from "../workspace/standing.ts";
import { type JoinOptions, join } from "./join.ts";

export interface CloseOptions extends JoinOptions {
  /** Merge what has landed and been reviewed, though the run is not approved. */
  partial?: boolean;
}

export async function closeRun(repo: Repo, config: Config, journal: Journal, options: CloseOptions): Promise<Closing> {
  const { state } = journal;
  const { run, target, base } = state.charter;
  requireOpen(state);
  const ship = await shippable(repo, state, options.partial === true);
  if ("reasons" in ship) return { run, closed: false, ...ship };

  const head = await repo.head();
  const ownTarget = target && (head.branch === target || (await repo.resolve(`refs/heads/${target}`)));
  const branch = ownTarget ? target : head.branch;
  if (branch === branchOf(run))
    throw new UsageError(
      "The run branch is checked out.",
      "Nothing has moved. Switch to the branch that should take the work, then run `slipway close` again.",
    );
  const from = await repo.resolve(branch ? `refs/heads/${branch}` : "HEAD");
  const result =
    ship.commit === base ? { commit: from ?? base } : await join(repo, config, journal, from, ship.commit, options);
  if ("reasons" in result) return { run, closed: false, ...result };
  if (result.commit !== (from ?? base)) await advanceCheckout(repo, { branch, from, to: result.commit });

  // A run that never reached its seal has no marks on its branch. Marking twice changes nothing.
  if (state.source.backlog?.lives === "checkout" || branch === head.branch)
    await markInCheckout(repo, state, ship.landings);
  const partial = ship.missing.length > 0;
  if (partial) owe(journal);
  journal.record({ type: "run.closed", commit: result.commit, partial });
  await dropRefs(repo, run, partial ? ship.commit : undefined);
  const untold = await sendOwed(repo.root, journal, { signal: options.signal });
  return { run, closed: true, untold, reasons: ship.missing, into: branch ?? "HEAD", commit: result.commit };
}

async function markInCheckout(repo: Repo, state: RunState, landings: number): Promise<void> {
  const { backlog } = state.source;
  if (!backlog || landings === 0) return;
  const path = resolve(repo.root, backlog.path);
  const file = existsSync(path) ? readFileSync(path) : undefined;
  const marked = withProgress(state, file, landings);
  if (marked && !file?.equals(marked)) await writeFileAtomic(path, Buffer.from(marked));
}

/** After a partial close, refs that hold more than the `merged` commit stay. */
async function dropRefs(repo: Repo, run: string, merged?: string): Promise<void> {
  await recoverLanes(repo);
  if (!merged) await repo.deleteRefs(refsOf(run));
  else if ((await repo.resolve(branchRef(run))) !== merged) return;
  if (!(await repo.checkedOutAt(branchOf(run)))) await repo.deleteRefs(branchRef(run));
}
