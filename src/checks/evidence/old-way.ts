// The old tests, and the old way of running the checks, on the new code.
import { isDeepStrictEqual } from "node:util";
import { type Check, isTestCheck, type TestResult } from "../../core/evidence.ts";
import { WHOLE_FILE } from "../tools/tool.ts";
import type { Fault } from "./faults.ts";
import type { Lab, Observed, Results } from "./lab.ts";
import { mendedTests, stillFailing } from "./mended-tests.ts";
import { followsRefactor, renamesOf } from "./refactors.ts";
import { checkFault, compare, merge, outputOf, reachesNoTest, testFault } from "./regressions.ts";
import { type Segment, tasksOf } from "./segments.ts";
import { parseSettings, tableOf } from "./settings.ts";
import { isTestCasePath } from "./test-files.ts";
import { fullNameOf, testsWith, without } from "./test-names.ts";
import { settled } from "./together.ts";
import { type ChangedFile, settingsEdits, touches } from "./work.ts";

/** `after` is the head's run, which is waited for only where tests were red already. */
export async function runOldTests(
  lab: Lab,
  segment: Segment,
  before: Results,
  after: Promise<Results>,
): Promise<Fault[]> {
  const tasks = tasksOf(segment);
  const tests = tasks.flatMap((work) => work.tests);
  const edited = tests.filter(({ status }) => status !== "added").map(({ path }) => path);
  const settings = tasks.flatMap((work) => work.settings.tests.map(({ path }) => path));
  const checks = lab.checks.filter((check) => isTestCheck(check) && before.get(check.name)?.status !== "unverified");
  if (edited.length + settings.length === 0 || checks.length === 0) return [];

  const commit = await lab.bench.repo.overlay(segment.head, [
    ...tests.map(({ path }) => ({ path, from: segment.base })).filter(({ path }) => !settings.includes(path)),
    ...tasks.flatMap((work) => settingsEdits(work, "tests", "before")),
  ]);
  const support = [...edited.filter((path) => !isTestCasePath(path)), ...settings];
  const reported = new Set([...before.values()].flatMap(({ tests = [] }) => tests.map(({ file }) => file)));
  const narrows = support.length === 0 && edited.every((path) => reported.has(path));
  const isInvolved = ({ file = "" }: TestResult) => !narrows || edited.includes(file);

  const faults = checks.map(async (check): Promise<Fault[]> => {
    const old = before.get(check.name) as Observed;
    // Mending the settings of a runner that cannot start bends no test.
    if (edited.length === 0 && reachesNoTest(check, old)) return [];
    const now = old.status === "failed" ? (await after).get(check.name) : undefined;
    const expected = testsWith("passed", old).filter(isInvolved);
    const mended = mendedTests(old, now).filter(isInvolved);
    const held = [...expected, ...mended];
    if (old.tests ? held.length === 0 : (now ?? old).status !== "passed") return [];
    const only = narrows ? edited.filter((path) => held.some(({ file }) => file === path)) : undefined;
    const faultsIn = (result: Observed): Fault[] => {
      if (old.tests) {
        return [
          ...brokenTests(
            "old-test",
            segment,
            check,
            without(expected, testsWith("passed", result), fullNameOf),
            result,
            support,
          ),
          ...brokenTests("bent-test", segment, check, stillFailing(mended, result, now), result, support),
        ];
      }
      const fault = checkFault(old.status === "passed" ? "old-test" : "bent-test", check, outputOf(result));
      return result.status === "passed" ? [] : [{ ...fault, aliases: [...edited, ...settings] }];
    };
    const first = await lab.runOne(commit, check, { only });
    if (faultsIn(first).length === 0) return [];
    // It may be a flake, or a test that needs the rest of the suite.
    return faultsIn(merge(first, await lab.runOne(commit, check, { fresh: !only })));
  });
  return (await settled(faults)).flat();
}

function brokenTests(
  rule: Fault["rule"],
  segment: Segment,
  check: Check,
  broken: TestResult[],
  result: Observed,
  support: string[],
): Fault[] {
  const failed = testsWith("failed", result);
  const byLabel = new Map(failed.map((test) => [fullNameOf(test), test]));
  const renames = new Map(segment.works.map((work) => [work, renamesOf(work)]));
  return broken.flatMap((test) => {
    const failure = test.name === WHOLE_FILE ? undefined : byLabel.get(fullNameOf(test));
    const editor = segment.works.find((work) => touches(work, test.file));
    const isExplained = [...renames].some(
      ([work, names]) => (editor ?? work) === work && followsRefactor(work, names, test.file, failure !== undefined),
    );
    if (isExplained) return [];
    const error = (failure ?? failed.find(({ file }) => file === test.file))?.error ?? {
      message: result.cause ?? "It did not run.",
    };
    const fault = testFault(rule, check, { ...test, error });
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
