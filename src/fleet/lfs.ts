// Git moves only the pointers of LFS files. Their content goes through the remote's own LFS store.

import { UsageError } from "../core/errors.ts";
import { unique } from "../core/lists.ts";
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

/** How git-lfs names a file that an HTTP or SSH store, or a folder, does not have. */
const NOT_STORED = /\b([0-9a-f]{64})\b.*(\[404\]|\[410\]|missing object)/;

/**
 * Whether a fetch failed only for files that the run began with and that nobody has. Those stay pointers, as they do on
 * one machine. Content that the run made must arrive.
 */
export async function lacksOnlyOldFiles(repo: Repo, base: string, stderr: string): Promise<boolean> {
  const errors = stderr.split("\n").filter((line) => line && !/^fetch: |failed to fetch some objects/.test(line));
  const lacking = errors.map((line) => NOT_STORED.exec(line)?.[1]);
  if (lacking.length === 0 || lacking.includes(undefined)) return false;
  const old = new Set((await repo.git(["lfs", "ls-files", "--long", base])).match(/^[0-9a-f]{64}/gm));
  return lacking.every((oid) => old.has(oid as string));
}

/**
 * The commits whose LFS files a parcel's step may check out: those that it names, the run's base first, and any since
 * that changes a pointer. Empty when there are no such files.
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
  return unique([...named, ...(await repo.git(search)).split("\n").filter(Boolean)]);
}
