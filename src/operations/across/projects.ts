// Which projects a scan is for.

import { existsSync, realpathSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { messageOf, UsageError } from "../../core/errors.ts";
import { unique } from "../../core/lists.ts";
import { projectRoot } from "../../store/runs.ts";
import { findProjects } from "../../store/scan.ts";
import { GitError } from "../../workspace/git/run.ts";
import { accountNames, ownerOf } from "./owner.ts";

export interface Selection {
  /** Every repository under this folder. */
  scan?: string;
  /** Named projects, which are taken whoever owns them. */
  paths?: string[];
  /** Take other people's repositories too. */
  all?: boolean;
}

/** Why a project was passed over. */
export interface Refusal {
  skipped?: string;
  /** It was skipped as someone else's. */
  foreign?: boolean;
  error?: string;
}

export interface Candidate {
  name: string;
  root: string;
  /** It starts a process, so it is asked only when the project's turn comes. */
  refusal(): Promise<Refusal | undefined>;
}

export async function candidatesOf({ scan, paths = [], all }: Selection): Promise<Candidate[]> {
  const named = new Set(paths.map((path) => (existsSync(path) ? projectRoot(path) : resolve(path))));
  const found = scan === undefined ? [] : findProjects(scan);
  if (named.size + found.length === 0)
    throw new UsageError(`There is no git repository under ${resolve(scan ?? ".")}.`);
  const from = scan === undefined ? undefined : realpathSync(scan);
  const accounts = from && !all ? await accountNames(from) : undefined;
  return unique([...found, ...named]).map((root) => ({
    name: (from && !named.has(root) && relative(from, root)) || basename(root),
    root,
    refusal: () => refusalOf(root, named.has(root) ? undefined : accounts),
  }));
}

/** With no `accounts`, any owner will do. */
async function refusalOf(root: string, accounts?: string[]): Promise<Refusal | undefined> {
  if (!existsSync(join(root, ".git"))) return { error: `${root} is not a git repository.` };
  try {
    const owner = await ownerOf(root);
    if (!accounts || !owner || accounts.includes(owner.toLowerCase())) return undefined;
    const unknown = accounts.length === 0 ? " If that is you: git config --global slipway.user NAME" : "";
    return { skipped: `It belongs to ${owner}.${unknown}`, foreign: true };
  } catch (error) {
    const cause = error instanceof GitError ? error.stderr.replace(/^fatal: /, "").trim() : messageOf(error);
    return { error: `git cannot read it: ${cause}` };
  }
}
