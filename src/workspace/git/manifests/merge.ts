import { posix } from "node:path";
import { mergeGoMod, mergeIgnoreList, mergeRequirements } from "./lines.ts";

export interface Versions {
  /** Empty when both sides added the file. */
  base: string;
  ours: string;
  theirs: string;
  /** Git's own merge, with markers in the diff3 style where it failed. */
  marked: string;
}

type Merger = (versions: Versions) => string | undefined | Promise<string | undefined>;

const MERGERS: Array<[RegExp, Merger]> = [
  [/^package\.json$/, async (versions) => (await import("./json.ts")).mergeJson(versions)],
  [/^(pyproject|Cargo)\.toml$/, async (versions) => (await import("./toml.ts")).mergeToml(versions)],
  [/^requirements.*\.(txt|in)$/, mergeRequirements],
  [/^\.(git|docker|prettier|eslint|npm)ignore$/, mergeIgnoreList],
  [/^go\.mod$/, mergeGoMod],
];

function mergerFor(path: string): Merger | undefined {
  return MERGERS.find(([name]) => name.test(posix.basename(path)))?.[1];
}

export function isManifest(path: string): boolean {
  return mergerFor(path) !== undefined;
}

/** Undefined when the two sides really disagree, or it is no manifest. */
export async function mergeManifest(path: string, versions: Versions): Promise<string | undefined> {
  return mergerFor(path)?.(versions);
}
