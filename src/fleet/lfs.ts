// Git moves only the pointers of LFS files. Their content goes through the remote's own LFS store.
import { UsageError } from "../core/errors.ts";
import type { Repo } from "../workspace/git/repo.ts";

const ATTRIBUTES = ":(glob)**/.gitattributes";
const WITH_GLOBS = { GIT_LITERAL_PATHSPECS: "0" };

/** Refuses a machine that would see pointers where the others see files. */
export async function usesLfs(repo: Repo, commits: string[]): Promise<boolean> {
  const args = ["grep", "-lE", "-e", "^[^#]*[[:space:]]filter=lfs([[:space:]]|$)", ...commits, "--", ATTRIBUTES];
  if (!(await repo.git(args, { env: WITH_GLOBS, allow: [1] }))) return false;
  if (repo.settings.hasLfs) return true;
  throw new UsageError(
    "This project uses Git LFS, which is not set up on this machine.",
    "Every machine of a fleet needs it. Run `git lfs install`.",
  );
}

/**
 * The commits whose LFS files a parcel's step may check out: those that it names, and any since the first of them that
 * changes a pointer. Empty when there are no such files.
 */
export async function lfsCommits(repo: Repo, parcel: string): Promise<string[]> {
  const named = (await repo.git(["rev-parse", `${parcel}^@`])).split("\n");
  if (!(await usesLfs(repo, named))) return [];
  const search = [
    "log",
    "--format=%H",
    "--no-patch",
    "--no-textconv",
    "-G^oid sha256:",
    ...named,
    `^${named[0]}`,
    "--",
  ];
  return [...new Set([...named, ...(await repo.git(search)).split("\n").filter(Boolean)])];
}
