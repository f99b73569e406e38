import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { mergeTree } from "./merge-tree.ts";
import { commitMessage } from "./overlay.ts";
import { openRepo, type Repo } from "./repo.ts";
import { updateFiles } from "./update-files.ts";

/** Makes a merge commit as the user would, and moves nothing. */
export async function mergeCommits(
  repo: Repo,
  ours: string,
  theirs: string,
  message: string,
): Promise<{ commit: string } | { conflicts: string[] }> {
  const { tree, conflicts } = await mergeTree(repo, ours, theirs);
  if (conflicts.length > 0) return { conflicts };
  const { signs } = repo.settings;
  const args = ["commit-tree", ...(signs ? ["-S"] : []), "-p", ours, "-p", theirs, tree];
  const made = await repo.run(args, { input: commitMessage(message), needsTerminal: signs, allow: [1, 128] });
  if (made.code !== 0)
    throw new UsageError(
      `git could not make the merge commit: ${made.stderr.trim()}`,
      "The work is still on the run branch. Mend that, then run `slipway close` again.",
    );
  return { commit: made.stdout.toString().trim() };
}

export interface Advance {
  /** Undefined for a detached `HEAD`. */
  branch: string | undefined;
  /** Undefined for an unborn branch. */
  from: string | undefined;
  to: string;
}

/** Fast-forwards the user's branch and files. The branch moves last, so a second run finishes an interrupted one. */
export async function advanceCheckout(repo: Repo, { branch, from, to }: Advance): Promise<void> {
  const ref = branch ? `refs/heads/${branch}` : "HEAD";
  const name = branch ?? "HEAD";
  const moved = new UsageError(
    `${name} moved while the run was being closed.`,
    "The work is still on the run branch. Run `slipway close` again.",
  );
  const [current, head, dir] = await Promise.all([
    repo.resolve(ref),
    repo.head(),
    branch ? repo.checkedOutAt(branch) : repo.root,
  ]);
  if (current === to) return;
  if (current !== from || (!branch && head.branch)) throw moved;
  if (from && !(await repo.isAncestor(from, to))) throw new Error(`${to} does not descend from ${name}.`);

  const checkout = dir && dir !== repo.root ? await openRepo(dir) : repo;
  // During a rebase `HEAD` is detached, so the branch may only seem not to be checked out.
  if (dir || !head.branch) await refuseWhileBusy(checkout);
  if (dir) await updateFiles(checkout, from ?? (await repo.emptyCommit()), to);
  if (!(await checkout.setRef(ref, to, from ?? ""))) throw moved;
}

const OPERATIONS = {
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
};

async function refuseWhileBusy(repo: Repo): Promise<void> {
  const { ownGitDir, root } = repo;
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    // In a reftable repository, some of these are no files.
    if (!(name.endsWith("_HEAD") ? await repo.resolve(name) : existsSync(join(ownGitDir, name)))) continue;
    throw new UsageError(
      `A ${operation} is under way in ${root}.`,
      "The work is still on the run branch. Finish or abort it, then close again.",
    );
  }
  const lock = join(ownGitDir, "index.lock");
  if (existsSync(lock)) {
    throw new UsageError(
      `Another git command holds ${lock}.`,
      "The work is still on the run branch. If none is running, remove that file and close again.",
    );
  }
}
