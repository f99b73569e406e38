import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Entry, GITLINK, listEntries } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { fields, GitError } from "../git/run.ts";

export interface Submodule {
  path: string;
  commit: string;
  /** The user's own copy of it. */
  gitDir: string;
}

/** Every file of a commit, with those of its submodules. */
export interface Layout {
  commit: string;
  entries: Map<string, Entry>;
  /** Outer ones first. */
  submodules: Submodule[];
  /** Submodules whose commit is not on this machine. */
  missing: string[];
}

export async function readLayout(repo: Repo, commit: string): Promise<Layout> {
  const layout: Layout = { commit, entries: await listEntries(repo, commit), submodules: [], missing: [] };
  // The loop also visits what it adds, which reaches nested submodules.
  for (const [path, { mode, oid }] of layout.entries) {
    if (mode !== GITLINK) continue;
    try {
      const gitDir = await findGitDir(repo, commit, path);
      const inner = await listEntries(repo, oid, { gitDir, workTree: repo.root });
      for (const [name, entry] of inner) layout.entries.set(`${path}/${name}`, entry);
      layout.submodules.push({ path, commit: oid, gitDir });
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      layout.missing.push(path);
    }
  }
  return layout;
}

async function findGitDir(repo: Repo, commit: string, path: string): Promise<string> {
  const pointer = join(repo.root, path, ".git");
  if (existsSync(pointer)) return repo.git(["rev-parse", "--resolve-git-dir", pointer]);
  // Not checked out here, but git may still keep it under its name.
  const listing = await repo.git(["config", "--no-includes", "--blob", `${commit}:.gitmodules`, "--list", "-z"]);
  const entry = fields(listing).find((line) => line.endsWith(`.path\n${path}`) && !line.includes(".."));
  return join(repo.gitDir, "modules", entry?.slice("submodule.".length, entry.indexOf(".path\n")) ?? path);
}
