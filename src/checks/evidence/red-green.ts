import type { TestResult } from "../../core/evidence.ts";
import type { Fault } from "./faults.ts";
import type { Observed } from "./lab.ts";
import type { Census } from "./ratchet.ts";
import type { RedRun } from "./red-run.ts";
import { renamesOf, succeeds } from "./refactors.ts";
import { foundNoTests, type Trial } from "./regressions.ts";
import { casesOf, type TestCase } from "./test-cases.ts";
import { isTestCasePath, isTestPath } from "./test-files.ts";
import { isTestCheck, labelOf, mentions, testsNamed, testsWith, without } from "./test-names.ts";
import { listOf, unique } from "./text.ts";
import { changesCode, touches, type Work } from "./work.ts";

export interface RedEvidence {
  faults: Fault[];
  redTests: string[];
  proved: Record<string, string>;
  notes: string[];
}

export interface RedContext {
  trials: Trial[];
  census: Census;
  /** Shared by the segment's tasks. */
  together: RedRun;
  /** This task's tests alone, for a runner that says only pass or fail. */
  alone: RedRun;
}

export const needsRed = ({ entry }: Work): boolean => ["feature", "fix", "foundation"].includes(entry.kind);

export async function judgeRedThenGreen(work: Work, context: RedContext): Promise<RedEvidence> {
  const evidence: RedEvidence = { faults: [], redTests: [], proved: {}, notes: [] };
  const trials = context.trials.filter(({ check }) => isTestCheck(check));
  const written = writtenCases(work);
  if (written.some(({ file }) => !isTestPath(file))) {
    evidence.notes.push("Weaker evidence: inline Rust tests pass, but cannot be run without the code beside them.");
  }
  const cases = written.filter(({ file }) => isTestPath(file));
  const isOwn = (test: TestResult) =>
    test.file && touches(work, test.file)
      ? isTestPath(test.file)
      : casesOf(test, work.newCases).some(({ file }) => isTestPath(file));
  const own = (status: TestResult["status"]) => trials.flatMap(({ after }) => testsWith(status, after)).filter(isOwn);
  const added = context.census.added.filter(isOwn);
  const blind = trials.filter(({ after }) => !after.tests && after.status !== "unverified");
  const running = new Set([...own("passed"), ...own("failed")].flatMap((test) => casesOf(test, work.newCases)));
  const unrun = blind.length > 0 ? [] : cases.filter((one) => !running.has(one) && one.title !== undefined);
  const addsTests =
    added.length > 0 ||
    cases.length > 0 ||
    (blind.length > 0 && addedFiles(work).length > 0 && work.oldCases.length === 0);
  const fault = (rule: Fault["rule"], subjects: string[], message?: string) =>
    evidence.faults.push(...subjects.map((subject) => ({ rule, subject, problem: message ? { message } : undefined })));

  if (unrun.length > 0 && added.length === 0 && trials.length > 0) {
    fault("unrun-test", unrun.map(nameOf));
    return evidence;
  }
  if (unrun.length > 0) evidence.notes.push(`No check runs these new tests: ${listOf(unrun.map(nameOf))}`);
  if (!needsRed(work)) return evidence;

  const red = await redAmong(own("passed"), new Set(added), trials, context.together);
  const telling = red.filter((test) => !isHollow(casesOf(test, work.newCases)));
  const redFiles =
    addsTests && telling.length === 0 && !isHollow(cases) ? await redByExitCode(work, blind, context.alone) : [];
  if (redFiles.length > 0)
    evidence.notes.push("Weaker evidence: the test command as a whole fails without the change.");
  evidence.redTests = [...telling.map(labelOf), ...redFiles];
  const asserting = telling.filter((test) => assertsSomething(test, work));
  evidence.proved = link(work, [
    ...asserting,
    ...redFiles.map((file): TestResult => ({ name: file, file, status: "passed" })),
  ]);

  const hadRunner = trials.some(({ before }) => before && !foundNoTests(before));
  if (evidence.redTests.length > 0 || trials.length === 0) return evidence;
  if (!addsTests) {
    if (changesCode(work) && written.length === 0)
      evidence.notes.push("It changes code and adds no test, so no test proves its criteria.");
  } else if (work.entry.kind !== "foundation" || hadRunner) {
    if (red.length > 0)
      fault("not-red", red.map(labelOf), "It fails without the change, but asserts nothing about it.");
    else fault("not-red", added.length > 0 ? added.map(labelOf) : filesOf(work), "It passes on the code as it was.");
  }
  return evidence;
}

const nameOf = ({ file, title }: TestCase) => `${file} › ${title}`;
const addedFiles = ({ tests }: Work) => tests.filter(({ path, status }) => status === "added" && isTestCasePath(path));
const filesOf = (work: Work) =>
  unique([...work.newCases.map(({ file }) => file), ...addedFiles(work).map(({ path }) => path)]);

/** Cases that are neither old ones, nor old ones renamed. */
function writtenCases(work: Work): TestCase[] {
  const titleOf = ({ title }: TestCase) => title ?? "";
  const vanished = without(work.oldCases, work.newCases, titleOf);
  const fresh = without(work.newCases, work.oldCases, titleOf);
  if (vanished.length === 0) return fresh;
  const renames = renamesOf(work);
  return fresh.filter((now) => !vanished.some((old) => succeeds(now, old, renames)));
}

/** Such a test is red only through its imports. */
const isHollow = (cases: TestCase[]) =>
  cases.length > 0 &&
  cases.every((one) => one.assertions.length === 0 && (one.tautologies > 0 || one.calls.length === 0));

/** A test that only calls the code shows that it does not crash, which proves no criterion. */
function assertsSomething(test: TestResult, work: Work): boolean {
  const cases = casesOf(test, work.newCases);
  const text = work.tests.map(({ after }) => after ?? "").join("\n");
  const isHelper = (name: string) =>
    /^(check|verify|must)/i.test(name) ||
    [`function ${name}(`, `const ${name} =`, `def ${name}(`, `func ${name}(`].some((start) => text.includes(start));
  return cases.length === 0 || cases.some(({ assertions, calls }) => assertions.length > 0 || calls.some(isHelper));
}

async function redAmong(
  tests: TestResult[],
  added: Set<TestResult>,
  trials: Trial[],
  run: RedRun,
): Promise<TestResult[]> {
  const red: TestResult[] = [];
  for (const { check, after } of trials) {
    const steady = new Set(testsWith("passed", after).filter((test) => !after.flaky?.includes(labelOf(test))));
    const mine = tests.filter((test) => steady.has(test));
    if (mine.length === 0) continue;
    const answers = (result: Observed) => {
      const statuses = new Map(result.tests?.map((test) => [labelOf(test), test.status]));
      const failedToLoad = result.status === "failed";
      return mine.map((test) => statuses.get(labelOf(test)) ?? (failedToLoad ? "unloaded" : undefined));
    };
    let result = await run.narrowed(check);
    if (answers(result).includes(undefined) && (result.status === "passed" || foundNoTests(result)))
      result = await run.whole(check);
    // A hang, or a runner that cannot start without the change, is as red as a file that cannot load.
    const statuses = answers(result).map(
      (status) => status ?? (result.status === "unverified" ? "unloaded" : "passed"),
    );
    red.push(
      ...mine.filter(
        (test, index) => statuses[index] === "failed" || (statuses[index] === "unloaded" && added.has(test)),
      ),
    );
  }
  return red;
}

async function redByExitCode(work: Work, blind: Trial[], run: RedRun): Promise<string[]> {
  for (const { check, before, after } of blind) {
    if (after.status !== "passed" || before?.status === "failed") continue;
    if ((await run.whole(check)).status !== "passed") return filesOf(work);
  }
  return [];
}

/** A test proves a criterion when the developer or its name says so, or the task has no other criterion. */
function link({ entry }: Work, tests: TestResult[]): Record<string, string> {
  return Object.fromEntries(
    entry.covers.flatMap((id) => {
      const claimed = entry.proofs
        .filter(({ criterion }) => criterion === id)
        .flatMap(({ test }) => testsNamed(test, tests));
      // A bare number in a name, as in "adds 2 and 3", is no reference to a criterion.
      const named = /\p{L}/u.test(id) ? tests.find(({ name }) => mentions(name, id)) : undefined;
      const test = claimed[0] ?? named ?? (entry.covers.length === 1 ? tests[0] : undefined);
      return test ? [[id, labelOf(test)]] : [];
    }),
  );
}
