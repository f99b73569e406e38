import { basename, dirname } from "node:path/posix";
import type { Check } from "../core/evidence.ts";
import { unique } from "../core/lists.ts";
import type { Tree } from "./tree.ts";

/** A check that has no name yet. */
export interface Found extends Pick<Check, "kind" | "command" | "tool"> {
  dir: string;
  language: string;
}

const NOT_A_PROJECT =
  /(?:^|\/)(?:\.[^/]+|node_modules|vendor|third_party|examples?|samples?|demos?|templates?|docs?|bench(?:marks?)?|tests?|__tests__|testdata|(?:__)?fixtures?(?:__)?|dist|build)\//;

/** Folders with one of these manifests, at most two levels down, the root first. */
export function projectDirs(tree: Tree, manifests: string[]): string[] {
  const files = tree.files.filter(
    (file) => manifests.includes(basename(file)) && file.split("/").length <= 3 && !NOT_A_PROJECT.test(file),
  );
  return unique(files.map((file) => dirname(file))).sort(
    (a, b) => Number(b === ".") - Number(a === ".") || (a < b ? -1 : 1),
  );
}

export const isInside = (path: string, dir: string): boolean =>
  path !== dir && (dir === "." || path.startsWith(`${dir}/`));

export const outermost = (dirs: string[]): string[] =>
  dirs.filter((dir) => !dirs.some((other) => isInside(dir, other)));

/** The files under a folder, relative to it. */
export function filesIn(tree: Tree, dir: string): string[] {
  return dir === "."
    ? tree.files
    : tree.files.filter((file) => isInside(file, dir)).map((file) => file.slice(dir.length + 1));
}
