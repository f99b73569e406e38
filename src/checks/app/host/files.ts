import { constants, copyFileSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../../../store/files.ts";

/** Installed packages and build caches: large, slow to make again, and no place for an app's data. */
const LEFT_ALONE = /^(\.git|node_modules|\.?venv|target|__pycache__|\.(next|nuxt|svelte-kit|turbo|gradle|cache))$/;

type Entry = { kind: "folder" } | { kind: "link"; to: string } | { kind: "file"; stamp: string } | { kind: "other" };

/** Copies a folder's files, ignored ones included, and returns the way to put them back as they are now. */
export function saveFiles(dir: string, backup: string): () => void {
  const saved = new Map<string, Entry>();
  mkdirSync(backup);
  walk(dir, (path, entry) => {
    saved.set(path, entry);
    if (entry.kind === "folder") mkdirSync(join(backup, path));
    if (entry.kind !== "file") return;
    try {
      copyFileSync(join(dir, path), join(backup, path), constants.COPYFILE_FICLONE);
    } catch (error) {
      // What the sandbox hides from us, it hides from the app too.
      if (!["EACCES", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    }
  });

  return () => {
    const intact = new Set<string>();
    walk(dir, (path, entry) => {
      if (JSON.stringify(entry) === JSON.stringify(saved.get(path))) intact.add(path);
      else rmSync(join(dir, path), { recursive: true, force: true });
    });
    // A folder comes before what it holds.
    for (const [path, entry] of saved) {
      if (intact.has(path)) continue;
      const place = join(dir, path);
      if (entry.kind === "folder") mkdirSync(place);
      if (entry.kind === "link") symlinkSync(entry.to, place);
      if (entry.kind === "file") {
        copyFileSync(join(backup, path), place, constants.COPYFILE_FICLONE);
        saved.set(path, describe(place));
      }
    }
  };
}

/** Makes a folder of links to what `dir` holds. As a home, it keeps the package caches, and new files stay apart. */
export function mirrorFolder(dir: string, mirror: string): string {
  mkdirSync(mirror);
  for (const name of namesIn(dir)) symlinkSync(join(dir, name), join(mirror, name));
  return mirror;
}

function walk(dir: string, visit: (path: string, entry: Entry) => void, folder = ""): void {
  for (const name of namesIn(join(dir, folder))) {
    if (LEFT_ALONE.test(name)) continue;
    const path = join(folder, name);
    const entry = describe(join(dir, path));
    visit(path, entry);
    if (entry.kind === "folder") walk(dir, visit, path);
  }
}

function describe(path: string): Entry {
  const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
  if (stats?.isDirectory()) return { kind: "folder" };
  if (stats?.isSymbolicLink()) return { kind: "link", to: readlinkSync(path) };
  return stats?.isFile() ? { kind: "file", stamp: `${stats.ino} ${stats.size} ${stats.ctimeNs}` } : { kind: "other" };
}
