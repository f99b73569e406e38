import { mkdir, rename, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { some } from "../../core/text.ts";
import { type Difference, differences, GITLINK } from "./objects.ts";
import { findObstacles, kindOnDisk } from "./obstacles.ts";
import { ancestors } from "./paths.ts";
import type { Repo } from "./repo.ts";
import { nulTerminated } from "./run.ts";

/**
 * Takes the checkout's files and index from one commit to another. `git merge` writes in place, and a kill leaves a
 * torn file that looks like the user's edit. Here each file is renamed into place, so it is always old or new.
 */
export async function updateFiles(repo: Repo, from: string, to: string): Promise<void> {
  const changed = await differences(repo, from, to);
  // Inside the checkout, as a rename cannot cross file systems.
  const staging = join(repo.root, ".slipway", "closing");
  await rm(staging, { recursive: true, force: true });
  await mkdir(staging, { recursive: true });
  try {
    const at = { gitDir: repo.ownGitDir, workTree: repo.root, index: join(staging, "index") };
    await repo.git(["read-tree", to], { at });
    const input = nulTerminated(changed.filter(({ after }) => after).map(({ path }) => path));
    await repo.git(["checkout-index", `--prefix=${staging}/files/`, "-z", "--stdin"], { at, input });

    const obstacles = await findObstacles(repo, from, changed, at);
    if (obstacles.length > 0) {
      throw new UsageError(
        `Closing would overwrite your own changes to ${some(obstacles, 10)} in ${repo.root}.`,
        "Commit, stash or move them, then close again. Nothing was changed.",
      );
    }
    await moveIntoPlace(repo.root, join(staging, "files"), changed);
  } finally {
    await rm(staging, { recursive: true, force: true });
    await removeEmpty(repo.root, [".slipway"]);
  }
  const entries = changed
    .toSorted((a, b) => Number(!!a.after) - Number(!!b.after))
    .map(({ path, before, after }) => `${after?.mode ?? 0} ${(after ?? before)?.oid}\t${path}`);
  await repo.git(["update-index", "-z", "--index-info"], { input: nulTerminated(entries) });
  await repo.git(["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"], { allow: [1] });
}

async function moveIntoPlace(root: string, staged: string, changed: Difference[]): Promise<void> {
  for (const { path } of changed.filter(({ after }) => !after)) {
    const kind = kindOnDisk(root, path);
    if (kind === "file") await rm(join(root, path));
    if (kind !== "blocked") await removeEmpty(root, [path, ...ancestors(path).reverse()]);
  }
  for (const { path, after } of changed.filter(({ after }) => after)) {
    const target = join(root, path);
    const kind = kindOnDisk(root, path);
    if (kind === "folder" && after?.mode === GITLINK) continue;
    // A folder in the way holds no file by now.
    if (kind === "folder" || after?.mode === GITLINK) await rm(target, { recursive: true, force: true });
    await mkdir(dirname(target), { recursive: true });
    await rename(join(staged, path), target);
  }
}

async function removeEmpty(root: string, folders: string[]): Promise<void> {
  for (const folder of folders) await rmdir(join(root, folder)).catch(() => {});
}
