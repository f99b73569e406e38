import { setTimeout } from "node:timers/promises";
import { UsageError } from "../core/errors.ts";
import { inBatches } from "../core/lists.ts";
import { hasRemote, remoteCause, withRemote } from "../workspace/git/remotes.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { GitError } from "../workspace/git/run.ts";
import { lacksOnlyOldFiles, lfsCommits, usesLfs } from "./lfs.ts";
import type { Ticket } from "./protocol.ts";

const RETRY_MS = [500, 3000];
const REFS_IN_A_PUSH = 200;

/** The git remote through which parcels travel. */
export class Remote {
  readonly #repo: Repo;
  readonly #name: string;

  private constructor(repo: Repo, name: string) {
    this.#repo = repo;
    this.#name = name;
  }

  /** By name only: an address can hold a password, and the journal keeps what it is given. */
  static async open(repo: Repo, name: string): Promise<Remote> {
    if (!(await hasRemote(repo, name)))
      throw new UsageError("--remote must name one of this repository's remotes.", "Add it with `git remote add`.");
    const remote = new Remote(repo, name);
    await remote.list("refs/slipway/fleet");
    return remote;
  }

  /** Before anything is spent: this commit's LFS files can go to the remote, and be had from it. */
  async tryLfs(commit: string): Promise<void> {
    if (!(await usesLfs(this.#repo, [commit]))) return;
    await this.#lfs("push", [commit]);
    await this.#lfs("fetch", [commit]);
  }

  async push(parcel: string, ref: string): Promise<void> {
    await this.#lfs("push", await lfsCommits(this.#repo, parcel));
    await this.#push([`${parcel}:${ref}`]);
  }

  /** Brings the objects, and moves no ref. */
  async fetch({ ref, commit }: Pick<Ticket, "ref" | "commit">): Promise<void> {
    const flags = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-prune", "--recurse-submodules=no"];
    await this.#git(["fetch", ...flags, "--refmap=", "--", this.#name, ref]);
    await this.#lfs("fetch", await lfsCommits(this.#repo, commit));
  }

  async list(prefix: string): Promise<string[]> {
    const listing = await this.#git(["ls-remote", "--", this.#name, `${prefix}/*`]);
    return listing.split("\n").flatMap((line) => line.split("\t")[1] ?? []);
  }

  async delete(refs: string[]): Promise<void> {
    for (const batch of inBatches(refs, REFS_IN_A_PUSH)) await this.#push(batch.map((ref) => `:${ref}`));
  }

  /** The run's base comes first in `commits`. */
  async #lfs(way: "push" | "fetch", commits: string[]): Promise<void> {
    const [base] = commits;
    if (!base) return;
    await this.#git(["lfs", way, this.#name, ...commits], ({ stderr }) => lacksOnlyOldFiles(this.#repo, base, stderr));
  }

  #push(refspecs: string[]): Promise<string> {
    const flags = ["--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
    return this.#git(["push", ...flags, "--", this.#name, ...refspecs]);
  }

  async #git(
    args: string[],
    isHarmless?: (error: GitError) => Promise<boolean>,
    [wait, ...later] = RETRY_MS,
  ): Promise<string> {
    const config = {
      [`remote.${this.#name}.mirror`]: "false",
      "http.lowSpeedLimit": "1",
      "http.lowSpeedTime": "120",
      // Or it would write to the user's config what it learns of the server.
      "lfs.locksverify": "false",
      // A pointer with no content is judged when it is fetched. To refuse it here would have its step paid for again.
      "lfs.allowincompletepush": "true",
    };
    try {
      return await this.#repo.git(args, { ...withRemote(), config });
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      if (await isHarmless?.(error)) return "";
      if (wait !== undefined) return setTimeout(wait).then(() => this.#git(args, isHarmless, later));
      throw new UsageError(
        `The remote ${this.#name} cannot be reached, or has refused: ${remoteCause(error)}`,
        args[0] === "lfs"
          ? "A fleet needs a remote that stores Git LFS files, and the content of each one that the run adds."
          : "A fleet must be able to fetch, push and delete refs under refs/slipway/ there.",
      );
    }
  }
}
