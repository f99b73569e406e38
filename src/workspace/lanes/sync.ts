import { readdirSync } from "node:fs";
import { join } from "node:path";
import { GITLINK } from "../git/objects.ts";
import { ancestors } from "../git/paths.ts";
import type { Repo } from "../git/repo.ts";
import type { GitOptions } from "../git/run.ts";
import { removeTree } from "./files.ts";
import type { Layout, Submodule } from "./layout.ts";
import type { Slot } from "./slot.ts";
import { inLane } from "./worktree.ts";

/** Makes the lane's files those of `layout`. All else goes, ignored or not, except the paths to `keep`. */
export async function syncFiles(repo: Repo, slot: Slot, layout: Layout, index: string, keep: string[]): Promise<void> {
  const root = Buffer.from(`${slot.dir}/`);
  await Promise.all(findStrays(slot.dir, layout, keep).map((path) => removeTree(Buffer.concat([root, path]))));
  await repo.git(["read-tree", "--reset", "-u", layout.commit], inLane(repo, slot, index));
  for (const submodule of layout.submodules) {
    await repo.git(["read-tree", "--reset", "-u", submodule.commit], inSubmodule(repo, slot, submodule));
  }
}

/** A submodule's files lie in the lane with no `.git`, so git never reads settings from inside one. */
export function inSubmodule(repo: Repo, slot: Slot, { path, gitDir }: Submodule): GitOptions {
  const { at, config } = inLane(repo, slot, `submodule-${Buffer.from(path).toString("base64url").slice(-200)}`);
  return { config, at: { ...at, gitDir, workTree: join(slot.dir, path) } };
}

/**
 * The topmost paths that the layout lacks, as bytes because a name need not be text. Unlike `git clean`, it also
 * finds a `.git` in a tracked folder, and sockets and pipes.
 */
export function findStrays(dir: string, { entries }: Layout, keep: string[]): Buffer[] {
  const kept = new Set([".git", ...keep]);
  const folders = new Set(keep.flatMap(ancestors));
  for (const [path, { mode }] of entries) {
    if (mode === GITLINK) folders.add(path);
    if (!folders.has(path.slice(0, path.lastIndexOf("/")))) for (const folder of ancestors(path)) folders.add(folder);
  }
  const strays: Buffer[] = [];
  const visit = (folder: string) => {
    // One character for each byte, so that any name can be turned back into its bytes.
    const absolute = Buffer.concat([Buffer.from(`${dir}/`), Buffer.from(folder, "latin1")]);
    for (const entry of readdirSync(absolute, { withFileTypes: true, encoding: "latin1" })) {
      const raw = folder + entry.name;
      const path = /[\x80-\xff]/.test(raw) ? Buffer.from(raw, "latin1").toString() : raw;
      if (kept.has(path)) continue;
      if (entry.isDirectory() && folders.has(path)) visit(`${raw}/`);
      else if (entry.isDirectory() || folders.has(path) || !entries.has(path)) strays.push(Buffer.from(raw, "latin1"));
    }
  };
  visit("");
  return strays;
}
