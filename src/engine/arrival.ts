// Turns what a person points at into a run's source and its first work.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, isAbsolute, join, relative, resolve } from "node:path";
import { UsageError } from "../core/errors.ts";
import type { Choices, NewWork, Source } from "../core/events.ts";
import { clip, firstLine } from "../core/text.ts";
import type { Section } from "../core/work.ts";
import { newCriteria } from "../sources/grow.ts";
import { readSource } from "../sources/read.ts";
import { TEMPLATES, templatePath } from "../sources/templates.ts";
import type { Backlog } from "../sources/types.ts";
import { hashOf } from "../store/hash.ts";
import type { Repo } from "../workspace/git/repo.ts";

export const FEATURE_LIST = "feature_list.json";
const MAX_REQUEST = 200_000;
/** What a bare `build` looks for, in this order. */
const USUAL_FILES = [
  ".dev/sprint.md",
  FEATURE_LIST,
  "app_spec.txt",
  "prd.json",
  ".taskmaster/tasks/tasks.json",
  "tasks/tasks.json",
];

export interface SourceFile {
  path: string;
  /** Relative to the root when it is inside it. */
  name: string;
  isTemplate: boolean;
  hash: string;
  backlog: Backlog;
}

export interface Arrival {
  source: Source;
  work: NewWork;
  /** Limits that the source sets for itself. */
  choices: Choices;
  notes: string[];
}

export function usualFile(root: string): string | undefined {
  return USUAL_FILES.map((name) => join(root, name)).find((path) => existsSync(path));
}

/** `spec` is looked for from the current folder, then in the project, then among the templates. */
export async function readSourceFile(root: string, spec: string): Promise<SourceFile> {
  const found = [resolve(spec), resolve(root, spec)].find((path) =>
    statSync(path, { throwIfNoEntry: false })?.isFile(),
  );
  const path = found ? realpathSync(found) : templatePath(spec);
  if (!path)
    throw new UsageError(`There is no file or template named ${spec}.`, `The templates are ${TEMPLATES.join(", ")}.`);
  const inside = relative(root, path);
  const name = !found ? spec : inside.startsWith("../") ? path : inside;
  const backlog = await readSource(path);
  const errors = backlog.problems.filter(({ severity }) => severity === "error");
  if (errors.length > 0) {
    const lines = errors.slice(0, 20).map(({ line, message }) => `${name}${line ? `:${line}` : ""}: ${message}`);
    throw new UsageError(lines.join("\n"), "Nothing has been spent, and the file has not been touched.");
  }
  return { path, name, isTemplate: !found, hash: hashOf(readFileSync(path)), backlog };
}

export function keyOfFile({ name, isTemplate }: SourceFile): string {
  return `${isTemplate ? "template" : "file"}:${name}`;
}

export function titleOfFile({ backlog, path }: SourceFile): string {
  return clip(backlog.title || basename(path).replace(/\.\w+$/, ""), 100);
}

export function requestArrival(text: string): Arrival {
  const request = text.trim();
  if (!request) throw new UsageError("The request is empty.");
  if (request.length > MAX_REQUEST)
    throw new UsageError(`A request is at most ${MAX_REQUEST} characters.`, "Put it in a file, and pass --spec.");
  return {
    source: { key: `request:${request}`, title: clip(firstLine(request), 100), taken: [] },
    work: { request, context: "", sections: [], criteria: [], tasks: [] },
    choices: {},
    notes: [],
  };
}

/** `grow`: take the spec's features in beside those of the project's feature list. */
export async function fileArrival(
  repo: Repo,
  base: string,
  file: SourceFile,
  options: { features?: number; grow: boolean },
): Promise<Arrival> {
  const { backlog } = file;
  const source: Source = { key: keyOfFile(file), title: titleOfFile(file), taken: [file.hash] };
  const choices = { sprintBudgetUsd: backlog.budgetUsd, maxAttempts: backlog.maxAttempts };
  const work = workOf(backlog, options.features);
  const notes = backlog.problems
    .slice(0, 10)
    .map(({ line, message }) => `${file.name}${line ? `:${line}` : ""}: ${message}`);
  if (!isSpec(backlog)) {
    source.backlog = { path: file.name, lives: await whereItLives(repo, base, file.name) };
    return { source, work, choices, notes };
  }

  const listPath = join(repo.root, FEATURE_LIST);
  const list = existsSync(listPath) ? (await readSourceFile(repo.root, listPath)).backlog : undefined;
  source.backlog = {
    path: FEATURE_LIST,
    lives: list ? await whereItLives(repo, base, FEATURE_LIST) : "branch",
    generated: true,
  };
  if (!list) return { source, work, choices, notes };
  if (!options.grow) {
    notes.push(`Carrying on from ${FEATURE_LIST}. To add what is new in ${file.name}, pass --force-spec.`);
    return { source, work: { ...workOf(list), context: backlog.context }, choices, notes };
  }
  const criteria = [...list.criteria, ...newCriteria(list.criteria, work.criteria)];
  return { source, work: { ...work, criteria, tasks: list.tasks }, choices, notes };
}

/** A spec has no place for progress, so its features are written out as a feature list. */
export function isSpec({ entry, takesMarks }: Backlog): boolean {
  return entry === "specify" || !takesMarks;
}

export function workOf(backlog: Backlog, wanted?: number): NewWork {
  const { context, criteria, tasks, approved } = backlog;
  if (backlog.entry !== "specify") {
    if (wanted !== undefined) throw new UsageError("--features is for a spec in prose. This file lists its own items.");
    return { context, criteria, tasks, approved, sections: [] };
  }
  const features = wanted ?? backlog.declaredFeatures;
  return { context, criteria, tasks, features, sections: joinSections(backlog.sections, features) };
}

/** Each section gives at least one feature, so there are never more sections than features. */
function joinSections(sections: Section[], most = sections.length): Section[] {
  if (sections.length <= most) return sections;
  return Array.from({ length: most }, (_, index) => {
    const [from, to] = [index, index + 1].map((edge) => Math.floor((edge * sections.length) / most));
    const group = sections.slice(from, to);
    return { title: group.map(({ title }) => title).join(", "), text: group.map(({ text }) => text).join("\n\n") };
  });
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
