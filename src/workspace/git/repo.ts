import { basename, join } from "node:path";
import { unique } from "../../core/lists.ts";
import { hashOf } from "../../store/hash.ts";
import { stateHome } from "../../store/home.ts";
import { realPath } from "../sandbox/paths.ts";
import type { FileChange } from "../types.ts";
import { Answers } from "./answers.ts";
import { type Applied, applyChange, type Change } from "./apply.ts";
import { changedLines, changes, conflictMarkers, type DiffOptions, diff } from "./diff.ts";
import { type Located, locate } from "./locate.ts";
import { GITLINK, listEntries, readBlobs } from "./objects.ts";
import { commitMessage, type Edit, overlay } from "./overlay.ts";
import { fields, GitError, type GitOptions, type GitResult, runGit } from "./run.ts";
import type { Settings } from "./settings.ts";

export async function openRepo(dir: string, options: { create?: boolean } = {}): Promise<Repo> {
  return new Repo(await locate(dir, options.create ?? false));
}

/** The user's repository. Nothing here touches their files or their index. */
export class Repo {
  readonly root: string;
  /** The folder that all worktrees share. */
  readonly gitDir: string;
  /** Slipway's folder for this repository, outside it. */
  readonly home: string;
  readonly settings: Settings;
  readonly #answers = new Answers();
  /** Holds the `HEAD` and index of `root`. */
  readonly ownGitDir: string;

  constructor({ root, gitDir, ownGitDir, settings }: Located) {
    this.root = root;
    this.gitDir = gitDir;
    this.settings = settings;
    this.ownGitDir = ownGitDir;
    const name = basename(gitDir.replace(/\/\.git$/, "")).replace(/[^\w-]/g, "_");
    // Git records a worktree by its real path.
    this.home = join(realPath(stateHome()), "repos", `${name.slice(0, 20)}-${hashOf(gitDir, 8)}`);
  }

  run(args: string[], options: GitOptions = {}): Promise<GitResult> {
    const at = options.at ?? { gitDir: this.ownGitDir, workTree: this.root };
    const config = { ...this.settings.overrides, ...options.config };
    const run = () => runGit(at.workTree, args, { ...options, at, config });
    return options.at ? run() : this.#answers.to(args, options, run);
  }

  /** Standard output, without its last newline. */
  async git(args: string[], options?: GitOptions): Promise<string> {
    return (await this.run(args, options)).stdout.toString().replace(/\n$/, "");
  }

  /** No commit when the branch is unborn; no branch when `HEAD` is detached. */
  async head(): Promise<{ commit?: string; branch?: string }> {
    const [commit, ref] = await Promise.all([
      this.resolve("HEAD"),
      this.git(["symbolic-ref", "-q", "HEAD"], { allow: [1] }),
    ]);
    return { commit, branch: ref.replace(/^refs\/heads\//, "") || undefined };
  }

  /** Staged, modified and untracked paths. A folder that is wholly untracked is one path, ending in `/`. */
  async dirtyPaths(): Promise<string[]> {
    const status = await this.git(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"]);
    return unique(fields(status).map((line) => line.slice(3))).filter((path) => !path.startsWith(".slipway/"));
  }

  async emptyCommit(): Promise<string> {
    return this.commitTree(await this.git(["mktree"]), [], "Start the project");
  }

  /** Never signed, and moves no ref. */
  commitTree(tree: string, parents: string[], message: string): Promise<string> {
    const flags = parents.flatMap((parent) => ["-p", parent]);
    return this.git(["commit-tree", "--no-gpg-sign", ...flags, `${tree}^{tree}`], { input: commitMessage(message) });
  }

  async resolve(ref: string): Promise<string | undefined> {
    const args = ["rev-parse", "-q", "--verify", "--end-of-options", `${ref}^{commit}`];
    return (await this.git(args, { allow: [1] })) || undefined;
  }

  treeOf(commit: string): Promise<string> {
    return this.git(["rev-parse", "--verify", "--end-of-options", `${commit}^{tree}`]);
  }

  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    return (await this.run(["merge-base", "--is-ancestor", ancestor, descendant], { allow: [1] })).code === 0;
  }

  /** `ref` is a full name. False when it is not at `expected`; an empty `expected` means that it must not exist. */
  async setRef(ref: string, commit: string, expected?: string): Promise<boolean> {
    const args = ["update-ref", "-m", "slipway", "--", ref, commit, ...(expected === undefined ? [] : [expected])];
    try {
      await this.git(args, { config: { "core.filesRefLockTimeout": "5000" } });
      return true;
    } catch (error) {
      const mayHaveLost = error instanceof GitError && expected !== undefined;
      if (mayHaveLost && ((await this.resolve(ref)) ?? "") !== expected) return false;
      throw error;
    }
  }

  /** The full names of the ref `prefix` and those below it. `a/b` does not match `a/bc`. */
  async listRefs(prefix: string): Promise<string[]> {
    return (await this.git(["for-each-ref", "--format=%(refname)", "--", prefix])).split("\n").filter(Boolean);
  }

  async deleteRefs(prefix: string): Promise<void> {
    const input = (await this.listRefs(prefix)).map((ref) => `delete ${ref}\n`).join("");
    if (input) await this.git(["update-ref", "--stdin"], { input, config: { "core.packedRefsTimeout": "5000" } });
  }

  /** The worktree that has this branch checked out. */
  async checkedOutAt(branch: string): Promise<string | undefined> {
    const worktrees = (await this.git(["worktree", "list", "--porcelain", "-z"])).split("\0\0").map(fields);
    const line = `branch refs/heads/${branch.replace(/^refs\/heads\//, "")}`;
    const found = worktrees.find((lines) => lines.includes(line) && !lines.some((l) => l.startsWith("prunable")));
    const path = found?.[0]?.slice("worktree ".length);
    // Git names the main worktree by its git folder when that lies elsewhere, as a submodule's does.
    return path === this.ownGitDir ? this.root : path;
  }

  changes(from: string, to: string): Promise<FileChange[]> {
    return changes(this, from, to);
  }

  diff(from: string, to: string, options: DiffOptions = {}): Promise<string> {
    return diff(this, from, to, options);
  }

  changedLines(from: string, to: string): Promise<Record<string, Array<[number, number]>>> {
    return changedLines(this, from, to);
  }

  /** Files in which the change leaves conflict markers. */
  conflictMarkers(base: string, work: string): Promise<string[]> {
    return conflictMarkers(this, base, work);
  }

  async listFiles(commit: string): Promise<string[]> {
    return [...(await listEntries(this, commit))].filter(([, { mode }]) => mode !== GITLINK).map(([path]) => path);
  }

  async readFile(commit: string, path: string): Promise<string | undefined> {
    return (await this.readFiles(commit, [path])).get(path);
  }

  /** Paths that are not files are left out. */
  async readFiles(commit: string, paths: string[]): Promise<Map<string, string>> {
    const blobs = await readBlobs(
      this,
      paths.map((path) => `${commit}:${path}`),
    );
    return new Map(paths.flatMap((path, i) => (blobs[i] ? [[path, blobs[i].toString()]] : [])));
  }

  /** Oldest first. */
  async log(from: string, to: string): Promise<Array<{ commit: string; author: string; subject: string }>> {
    const output = await this.git(["log", "-z", "--reverse", "--format=%H%n%an%n%s", `${from}..${to}`, "--"]);
    return fields(output).map((record) => {
      const [commit = "", author = "", subject = ""] = record.split("\n");
      return { commit, author, subject };
    });
  }

  /** A child of `base` with these edits. A path that is absent in its `from` is removed. */
  overlay(base: string, edits: Edit[], message = "Overlay"): Promise<string> {
    return overlay(this, base, edits, message);
  }

  applyChange(change: Change): Promise<Applied> {
    return applyChange(this, change);
  }
}
