// The one way in which a run branch moves.
import { UsageError } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import { branchOf } from "../core/state.ts";
import { branchRef, queueRef } from "../workspace/git/ref-names.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { describeChange } from "./change.ts";
import type { RunContext } from "./context.ts";

/** A commit that a person has put on the run branch, if there is one. */
export async function personsCommit(context: RunContext): Promise<Happening | undefined> {
  return (await readBranch(context)).moved;
}

/** Gives `branch.moved`, and moves nothing, if a person got there first. */
export async function moveBranch(context: RunContext, commit: string): Promise<Happening | undefined> {
  const { repo, state } = context;
  const { run } = state.charter;
  const [{ at, moved }, worktree] = await Promise.all([readBranch(context), repo.checkedOutAt(branchOf(run))]);
  if (moved || at === commit) return moved;
  if (worktree) {
    throw new UsageError(
      `The run branch is checked out in ${worktree}, so it cannot move.`,
      "Nothing is lost. Switch to another branch there.",
    );
  }
  return (await repo.setRef(branchRef(run), commit, at)) ? undefined : moveBranch(context, commit);
}

/** The person has reset, amended or rebased away the run's first commit, which a merge would bring back. */
export async function dropsBase(repo: Repo, base: string, theirs: string, ours: string): Promise<boolean> {
  if ((await repo.isAncestor(base, theirs)) || !(await repo.isAncestor(base, ours))) return false;
  const mergedByHand = (await repo.isAncestor(theirs, ours)) && !(await repo.isAncestor(theirs, base));
  return !mergedByHand && (await repo.listFiles(base)).length > 0;
}

async function readBranch(context: RunContext): Promise<{ at: string; moved?: Happening }> {
  const { repo, state } = context;
  const ref = branchRef(state.charter.run);
  const at = await repo.resolve(ref);
  if (!at) await repo.setRef(ref, state.tip, "");
  if (!at || at === state.tip) return { at: state.tip };
  // A kill can come between moving the branch and recording that.
  if (state.queue.some(({ commit }) => commit === at) || at === (await repo.resolve(queueRef(state)))) {
    if (await repo.isAncestor(state.tip, at)) return { at };
  }
  const change = await describeChange(context, state.tip, at, await repo.changes(state.tip, at));
  return { at, moved: { type: "branch.moved", change, rewritten: !(await repo.isAncestor(state.tip, at)) } };
}
