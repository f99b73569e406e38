import { existsSync } from "node:fs";
import { cp, mkdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Repo } from "../../git/repo.ts";
import { removeTree } from "../files.ts";
import type { Slot } from "../slot.ts";
import { indexOf, pointAt } from "../worktree.ts";

/**
 * While `use` runs, the lane's git folder is a throwaway one with the same history. Any hook installer can write its
 * hooks and settings there, and the user's repository never sees them.
 */
export async function withScratchGit(repo: Repo, slot: Slot, commit: string, use: () => Promise<void>): Promise<void> {
  const gitDir = join(slot.tmp, "git");
  for (const folder of ["objects/info", "refs", "hooks"]) await mkdir(join(gitDir, folder), { recursive: true });
  const format = commit.length === 64 ? "repositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n" : "";
  await Promise.all([
    writeFile(join(gitDir, "HEAD"), `${commit}\n`),
    writeFile(join(gitDir, "config"), `[core]\nbare = false\n${format}`),
    writeFile(join(gitDir, "objects/info/alternates"), `${join(repo.gitDir, "objects")}\n`),
    cp(indexOf(slot, "base"), join(gitDir, "index")),
    // Builds take their version from tags, which need not be files in the user's repository.
    repo
      .run(["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags", "refs/heads", "refs/remotes"])
      .then(({ stdout }) => writeFile(join(gitDir, "packed-refs"), stdout)),
    existsSync(join(repo.gitDir, "shallow")) && cp(join(repo.gitDir, "shallow"), join(gitDir, "shallow")),
  ]);
  // A link, where a worktree has a file, so that the literal path `.git/hooks` works too.
  await removeTree(join(slot.dir, ".git"));
  await symlink(gitDir, join(slot.dir, ".git"));
  try {
    await use();
  } finally {
    await pointAt(slot, slot.state.gitDir);
    await removeTree(gitDir);
  }
}
