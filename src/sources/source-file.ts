// Finds and reads the file that a person points at.
import { readFileSync, realpathSync } from "node:fs";
import { basename, isAbsolute, join, relative, resolve } from "node:path";
import type { Source } from "../core/charter.ts";
import { UsageError } from "../core/errors.ts";
import { clip } from "../core/text.ts";
import { isFile } from "../store/files.ts";
import { hashOf } from "../store/hash.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { problemLines, refuseErrors } from "./problems.ts";
import { readSource } from "./read.ts";
import { TEMPLATES, templatePath } from "./templates.ts";
import type { Backlog } from "./types.ts";

export const FEATURE_LIST = "feature_list.json";
export const APP_SPEC = "app_spec.txt";
/** What a bare `build` looks for, in this order. */
const USUAL_FILES = [
  ".dev/sprint.md",
  FEATURE_LIST,
  APP_SPEC,
  `prompts/${APP_SPEC}`,
  "prd.json",
  ".taskmaster/tasks/tasks.json",
  "tasks/tasks.json",
];

export interface SourceFile extends Pick<Source, "key" | "title"> {
  /** Relative to the root when it is inside it. */
  name: string;
  isTemplate: boolean;
  hash: string;
  backlog: Backlog;
  warnings: string[];
}

export function usualFile(root: string): string | undefined {
  return USUAL_FILES.map((name) => join(root, name)).find(isFile);
}

/** It is looked for from the current folder, then in the project, and then in the prompts/ of each. */
export function fileNamed(root: string, name: string): string | undefined {
  return [resolve(name), resolve(root, name), resolve(root, "prompts", name), resolve("prompts", name)].find(isFile);
}

/** `spec` names a file, or else a template. */
export async function readSourceFile(root: string, spec: string): Promise<SourceFile> {
  const found = fileNamed(root, spec);
  const path = found ? realpathSync(found) : templatePath(spec);
  if (!path)
    throw new UsageError(`There is no file or template named ${spec}.`, `The templates are ${TEMPLATES.join(", ")}.`);
  const stem = basename(path).replace(/\.\w+$/, "");
  const inside = relative(root, path);
  const name = !found ? stem : inside.startsWith("../") ? path : inside;
  const backlog = await readSource(path);
  refuseErrors(name, backlog.problems, "Nothing has been spent, and the file has not been touched.");
  return {
    key: `${found ? "file" : "template"}:${name}`,
    title: clip(backlog.title || stem, 100),
    name,
    isTemplate: !found,
    hash: hashOf(readFileSync(path)),
    backlog,
    warnings: problemLines(name, backlog.problems),
  };
}

/** The file or template that a run began from, if it is still there. */
export function specOf(root: string, { key }: Source): string | undefined {
  const [, kind, name = ""] = /^(file|template):(.*)$/s.exec(key) ?? [];
  return kind === "template" ? name : kind && isFile(resolve(root, name)) ? resolve(root, name) : undefined;
}

/** Marks go on the run branch only if it holds the very file that was read. */
export async function whereItLives(repo: Repo, base: string, name: string): Promise<"branch" | "checkout"> {
  if (isAbsolute(name)) return "checkout";
  const [committed, here] = await Promise.all([
    repo.git(["rev-parse", "-q", "--verify", `${base}:${name}`], { allow: [1] }),
    repo.git(["hash-object", "--", name]),
  ]);
  return committed === here ? "branch" : "checkout";
}
