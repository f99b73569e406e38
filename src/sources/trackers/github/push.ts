import { UsageError } from "../../../core/errors.ts";
import { hasRemote, remoteCause, withRemote } from "../../../workspace/git/remotes.ts";
import type { Repo } from "../../../workspace/git/repo.ts";
import { GitError } from "../../../workspace/git/run.ts";

/** By name: the commits of those branches that the remote has. */
export async function remoteBranches(repo: Repo, remote: string, names: string[]): Promise<Map<string, string>> {
  if (!(await hasRemote(repo, remote)))
    throw new UsageError(`There is no remote named ${remote}.`, "Add it, or name another with --remote.");
  const refs = names.map((name) => `refs/heads/${name}`);
  const listing = await repo.git(["ls-remote", "--", remote, ...refs], withRemote()).catch(explain);
  return new Map(listing.split("\n").map((line) => line.split("\trefs/heads/").reverse() as [string, string]));
}

/** One commit to one branch, with no force, no tags and no hooks. */
export async function push(repo: Repo, remote: string, commit: string, branch: string): Promise<void> {
  const options = { ...withRemote(), config: { [`remote.${remote}.mirror`]: "false" } };
  const usesLfs = (await repo.readFile(commit, ".gitattributes"))?.includes("filter=lfs");
  // Its hook would have done this.
  if (usesLfs) await repo.git(["lfs", "push", remote, commit], options).catch(explain);
  const flags = ["--quiet", "--no-follow-tags", "--recurse-submodules=no"];
  await repo.git(["push", ...flags, "--", remote, `${commit}:refs/heads/${branch}`], options).catch(explain);
}

function explain(error: unknown): never {
  if (!(error instanceof GitError)) throw error;
  throw new UsageError(
    `The remote cannot be reached, or has refused: ${remoteCause(error)}`,
    "Slipway pushes with your own git credentials; `gh auth setup-git` sets them up.",
  );
}
