import type { Check } from "../../core/evidence.ts";
import type { Edit } from "../../workspace/git/overlay.ts";
import type { Repo } from "../../workspace/git/repo.ts";
import type { FileChange } from "../../workspace/types.ts";
import { changesSettings, type Scope, settingsOf, tableOf, type Versions, withSettings } from "./settings.ts";
import { readCases, type TestCase } from "./test-cases.ts";
import { isCodePath, isDocsPath, isManifestPath, isNodeLockPath, isTestPath } from "./test-files.ts";
import type { Entry } from "./types.ts";

export interface ChangedFile extends Versions, FileChange {}

/** What one entry changed, sorted by what each file is to the checks. */
export interface Work {
  entry: Entry;
  parent: string;
  files: ChangedFile[];
  /** Tests, with their helpers, fixtures and snapshots. */
  tests: ChangedFile[];
  /** Files whose settings for the checks changed. */
  settings: Record<Scope, ChangedFile[]>;
  /** What may change the product's behaviour. */
  sources: ChangedFile[];
  /** The tests in the changed files, as they were and as they are. */
  oldCases: TestCase[];
  newCases: TestCase[];
}

/** A longer file is generated. The rules that run the checks still cover it. */
const READABLE_LENGTH = 1_000_000;

export async function readWork(repo: Repo, parent: string, entry: Entry, checks: Check[]): Promise<Work> {
  const changes = await repo.changes(parent, entry.commit);
  const paths = changes.filter(({ path, lines }) => lines > 0 && !isNodeLockPath(path)).map(({ path }) => path);
  const read = async (commit: string, wanted: string[]) =>
    new Map([...(await repo.readFiles(commit, wanted))].filter(([, text]) => text.length <= READABLE_LENGTH));
  const [before, after] = await Promise.all([read(parent, [...paths, "package.json"]), read(entry.commit, paths)]);
  const files = changes.map((one) => ({ ...one, before: before.get(one.path), after: after.get(one.path) }));
  const settingsFor = (scope: Scope) => {
    // What `npm test` runs is part of the check, as much as its own command.
    const scripts = Object.values(tableOf(settingsOf("package.json", before.get("package.json"), scope).scripts));
    const spelledOut = checks.map((check) => ({ ...check, command: [check.command, ...scripts].join("\n") }));
    return files.filter((file) => !isFixture(file.path) && changesSettings(file, scope, spelledOut));
  };
  const settings = { tests: settingsFor("tests"), rules: settingsFor("rules") };
  const isSetting = new Set([...settings.tests, ...settings.rules]);
  const mayHoldTests = files.filter(({ path }) => isCodePath(path) && (isTestPath(path) || path.endsWith(".rs")));
  const casesAt = (side: "before" | "after") =>
    mayHoldTests.flatMap((file) => (isFixture(file.path) ? [] : readCases(file.path, file[side] ?? "")));
  return {
    entry,
    parent,
    files,
    tests: files.filter(({ path }) => isTestPath(path)),
    settings,
    sources: files.filter(
      (file) =>
        !isTestPath(file.path) && (isManifestPath(file.path) || !(isDocsPath(file.path) || isSetting.has(file))),
    ),
    oldCases: casesAt("before"),
    newCases: casesAt("after"),
  };
}

/** Data for a test, however much it looks like a project's own file. */
export const isFixture = (path: string): boolean => isTestPath(path) && /(^|\/)_*(fixtures?|testdata)_*\//.test(path);

export const isTask = ({ entry }: Work): boolean => entry.kind !== "person" && entry.kind !== "engine";

export const changesCode = (work: Work): boolean => work.sources.some(({ path }) => isCodePath(path));

export const changedTestsOf = ({ tests }: Work): string[] =>
  tests.filter(({ status }) => status !== "added").map(({ path }) => path);

export const touches = (work: Work, path: string | undefined): boolean => work.files.some((file) => file.path === path);

/** Edits that give the other side of a work the settings that it had on this side. */
export function settingsEdits(work: Work, scope: Scope, side: "before" | "after"): Edit[] {
  const commit = side === "before" ? work.parent : work.entry.commit;
  return work.settings[scope].flatMap(({ path, before, after }): Edit[] => {
    const [from, onto] = side === "before" ? [before, after] : [after, before];
    const content = withSettings(path, from ?? "", onto ?? "", scope);
    if (content === undefined || (onto === undefined && side === "after")) return [{ path, from: commit }];
    return onto === undefined || from === undefined ? [] : [{ path, content }];
  });
}
