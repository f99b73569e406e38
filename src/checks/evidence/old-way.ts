// The old tests, and the old way of running the checks, on the new code.
import { isDeepStrictEqual } from "node:util";
import type { Check, TestResult } from "../../core/evidence.ts";
import type { Fault } from "./faults.ts";
import type { Lab, Observed, Results } from "./lab.ts";
import { followsRefactor, renamesOf } from "./refactors.ts";
import { checkFault, compare, merge, outputOf, testFault } from "./regressions.ts";
import { type Segment, tasksOf } from "./segments.ts";
import { parseSettings, tableOf } from "./settings.ts";
import { isTestCasePath } from "./test-files.ts";
import { isTestCheck, labelOf, testsWith, without } from "./test-names.ts";
import { type ChangedFile, settingsEdits, touches } from "./work.ts";

export async function runOldTests(lab: Lab, segment: Segment, before: Results): Promise<Fault[]> {
  const tasks = tasksOf(segment);
  const tests = tasks.flatMap((work) => work.tests);
  const edited = tests.filter(({ status }) => status !== "added").map(({ path }) => path);
  const settings = tasks.flatMap((work) => work.settings.tests.map(({ path }) => path));
  const checks = lab.checks.filter((check) => isTestCheck(check) && isProtected(before.get(check.name)));
  if (edited.length + settings.length === 0 || checks.length === 0) return [];

  const commit = await lab.bench.repo.overlay(segment.head, [
    ...tests.map(({ path }) => ({ path, from: segment.base })).filter(({ path }) => !settings.includes(path)),
    ...tasks.flatMap((work) => settingsEdits(work, "tests", "before")),
  ]);
  const support = [...edited.filter((path) => !isTestCasePath(path)), ...settings];
  const reported = new Set([...before.values()].flatMap(({ tests = [] }) => tests.map(({ file }) => file)));
  const narrows = support.length === 0 && edited.every((path) => reported.has(path));

  const faults = checks.map(async (check): Promise<Fault[]> => {
    const old = before.get(check.name);
    const expected = testsWith("passed", old).filter(({ file = "" }) => !narrows || edited.includes(file));
    if (narrows && expected.length === 0) return [];
    const only = narrows ? edited.filter((path) => expected.some(({ file }) => file === path)) : undefined;
    const faultsIn = (result: Observed) => {
      if (old?.tests) return brokenTests(segment, check, expected, result, support);
      return result.status === "passed"
        ? []
        : [{ ...checkFault("old-test", check, outputOf(result)), aliases: [...edited, ...settings] }];
    };
    const first = await lab.runOne(commit, check, { only });
    if (faultsIn(first).length === 0) return [];
    // It may be a flake, or a test that needs the rest of the suite.
    return faultsIn(merge(first, await lab.runOne(commit, check, { fresh: !only })));
  });
  return (await Promise.all(faults)).flat();
}

const isProtected = (result: Observed | undefined) =>
  result?.tests ? testsWith("passed", result).length > 0 : result?.status === "passed";

function brokenTests(
  segment: Segment,
  check: Check,
  expected: TestResult[],
  result: Observed,
  support: string[],
): Fault[] {
  const failed = testsWith("failed", result);
  const byLabel = new Map(failed.map((test) => [labelOf(test), test]));
  const renames = new Map(segment.works.map((work) => [work, renamesOf(work)]));
  return without(expected, testsWith("passed", result), labelOf).flatMap((test) => {
    const failure = byLabel.get(labelOf(test));
    const editor = segment.works.find((work) => touches(work, test.file));
    const isExplained = [...renames].some(
      ([work, names]) => (editor ?? work) === work && followsRefactor(work, names, test.file, failure !== undefined),
    );
    if (isExplained) return [];
    const error = (failure ?? failed.find(({ file }) => file === test.file))?.error ?? {
      message: result.cause ?? "It did not run.",
    };
    const fault = testFault("old-test", check, { ...test, error });
    return [
      { ...fault, command: undefined, owner: editor?.entry.task, aliases: [...(fault.aliases ?? []), ...support] },
    ];
  });
}

/** Lint, types and the build, with the scripts and configs that they had. */
export async function runOldRules(lab: Lab, segment: Segment, before: Results): Promise<Fault[]> {
  const tasks = tasksOf(segment);
  const paths = tasks.flatMap((work) => work.settings.rules.filter(mayHideErrors).map(({ path }) => path));
  const checks = lab.checks.filter((check) => !isTestCheck(check) && before.has(check.name));
  if (paths.length === 0 || checks.length === 0) return [];
  const edits = tasks
    .flatMap((work) => settingsEdits(work, "rules", "before"))
    .filter(({ path }) => paths.includes(path));
  const results = await lab.run(await lab.bench.repo.overlay(segment.head, edits), checks);
  return checks
    .flatMap((check) => compare(segment, check, before.get(check.name), results.get(check.name) as Observed))
    .map(({ subject, problem }) => ({
      rule: "weakened-check",
      subject: paths[0] as string,
      problem: { ...problem, message: `With the old settings, ${subject} reports: ${problem?.message}` },
      aliases: [...paths, subject],
    }));
}

/** New code may need a new `lib`, `jsx` or `paths`. Only the choice of files and the strictness hide anything. */
function mayHideErrors({ path, before, after }: ChangedFile): boolean {
  if (!/[jt]sconfig[^/]*$/.test(path)) return true;
  const demandsOf = (text?: string) => {
    const { compilerOptions, include, exclude, files, extends: parent } = parseSettings(path, text);
    const options = Object.entries(tableOf(compilerOptions)).filter(([key]) =>
      /^(strict|no(?!Emit)[A-Z]|check|exact|suppress)/.test(key),
    );
    return { options: Object.fromEntries(options), include, exclude, files, parent };
  };
  return before !== undefined && !isDeepStrictEqual(demandsOf(before), demandsOf(after));
}
