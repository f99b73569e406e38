import type { Repo } from "./repo.ts";
import { fields, type Location, nulTerminated } from "./run.ts";

export interface Entry {
  mode: string;
  oid: string;
}

/** One path in two trees. A side on which it is absent is undefined. */
export interface Difference {
  path: string;
  before?: Entry;
  after?: Entry;
}

export const GITLINK = "160000";
export const SYMLINK = "120000";
export const DIFF_TREE = [
  "diff-tree",
  "-r",
  "--no-renames",
  "--no-ext-diff",
  "--no-textconv",
  "--ignore-submodules=none",
];

export async function listEntries(repo: Repo, commit: string, at?: Location): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  for (const line of fields(await repo.git(["ls-tree", "-r", "-z", "--end-of-options", commit], { at }))) {
    const tab = line.indexOf("\t");
    entries.set(line.slice(tab + 1), { mode: line.slice(0, 6), oid: line.slice(line.indexOf(" ", 7) + 1, tab) });
  }
  return entries;
}

export async function differences(repo: Repo, from: string, to: string): Promise<Difference[]> {
  return parseRaw(fields(await repo.git([...DIFF_TREE, "-z", "--raw", from, to, "--"])));
}

/** Reads the leading records of `--raw -z` output, each of which is two fields. */
export function parseRaw(output: string[]): Difference[] {
  const entry = (mode = "", oid = "") => (mode === "000000" ? undefined : { mode, oid });
  const found: Difference[] = [];
  for (let i = 0; output[i]?.startsWith(":"); i += 2) {
    const [oldMode, newMode, oldOid, newOid] = output[i]?.slice(1).split(" ") ?? [];
    found.push({ path: output[i + 1] ?? "", before: entry(oldMode, oldOid), after: entry(newMode, newOid) });
  }
  return found;
}

/** The content of each name, such as `<commit>:<path>`; undefined for one that is not a file. */
export async function readBlobs(repo: Repo, names: string[]): Promise<Array<Buffer | undefined>> {
  if (names.length === 0) return [];
  const { stdout } = await repo.run(["cat-file", "--batch", "-z"], { input: nulTerminated(names) });
  let at = 0;
  return names.map((name) => {
    // A missing name is echoed, and may hold a newline itself.
    const missing = Buffer.from(`${name} missing\n`);
    if (missing.equals(stdout.subarray(at, at + missing.length))) {
      at += missing.length;
      return undefined;
    }
    const start = stdout.indexOf("\n", at) + 1;
    const [, type, size] = stdout.toString("latin1", at, start - 1).split(" ");
    at = size === undefined ? start : start + Number(size) + 1;
    return type === "blob" ? stdout.subarray(start, at - 1) : undefined;
  });
}
