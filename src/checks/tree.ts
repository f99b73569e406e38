import { readdir, readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Repo } from "../workspace/git/repo.ts";

/** A project's files, by their paths from its root. */
export interface Tree {
  files: string[];
  read(path: string): Promise<string | undefined>;
}

export async function treeAt(repo: Repo, commit: string): Promise<Tree> {
  return { files: await repo.listFiles(commit), read: (path) => repo.readFile(commit, path) };
}

/** As much of a folder as detection looks at: plain files, three levels deep. */
export async function folderTree(dir: string): Promise<Tree> {
  const list = async (folder: string, depth: number): Promise<string[]> => {
    const entries = await readdir(join(dir, folder), { withFileTypes: true }).catch(() => []);
    const found = entries.map((entry) => {
      const path = posix.join(folder, entry.name);
      if (entry.isFile()) return [path];
      const isSource = entry.isDirectory() && !/^(\.|node_modules$|venv$|target$)/.test(entry.name);
      return isSource && depth > 1 ? list(path, depth - 1) : [];
    });
    return (await Promise.all(found)).flat();
  };
  return { files: await list("", 3), read: (path) => readFile(join(dir, path), "utf8").catch(() => undefined) };
}
