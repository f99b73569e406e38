// A parcel is a commit. Its files are a job or its return, and its parents are the commits that those name.

import { mkdir, readdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { unique } from "../core/lists.ts";
import { listEntries, readBlobs } from "../workspace/git/objects.ts";
import { writeCommit } from "../workspace/git/overlay.ts";
import type { Repo } from "../workspace/git/repo.ts";

const CONTENTS = "contents";
/** The parts of a run's folder that travel. */
const CARRIED = /^(results|screenshots)(\/(?!\.\.?(\/|$))[^/]+)+$/;

export interface Packing {
  contents: unknown;
  /** The run's base comes first. */
  commits: string[];
  dir: string;
  /** Relative to `dir`. */
  files: string[];
}

export async function pack(repo: Repo, { contents, commits, dir, files }: Packing): Promise<string> {
  // First, as the run's state changes across every `await`.
  const writes = [{ path: CONTENTS, content: serialize(contents) }];
  for (const path of files) writes.push({ path, content: await readFile(join(dir, path)) });
  const message = "Carry a step between machines";
  const empty = await repo.git(["mktree"]);
  const tree = await writeCommit(repo, { parent: commits[0] as string, tree: empty, message, writes });
  return repo.commitTree(tree, unique(commits), message);
}

/** Writes its files into `dir`. */
export async function unpack<Contents>(repo: Repo, parcel: string, dir: string): Promise<Contents> {
  const files = [...(await listEntries(repo, parcel)).keys()].filter((path) => CARRIED.test(path));
  const names = [CONTENTS, ...files].map((path) => `${parcel}:${path}`);
  const [contents, ...blobs] = await readBlobs(repo, names);
  for (const [index, path] of files.entries()) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), blobs[index] as Buffer);
  }
  return deserialize(contents as Buffer);
}

/** The check results, or the screenshots, in a run's folder. Newest first. */
export async function filesIn(dir: string, folder: "results" | "screenshots"): Promise<string[]> {
  const names = await readdir(join(dir, folder), { recursive: true }).catch(() => []);
  const paths = names.filter((name) => /\.(json|png)$/.test(name)).map((name) => `${folder}/${name}`);
  const found = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(join(dir, path)) })));
  const files = found.filter(({ stats }) => stats.isFile());
  return files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).map(({ path }) => path);
}
