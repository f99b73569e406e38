// What is red at the head that was not red at the base, and whose fault that is.
import { type Check, type Diagnostic, isTestCheck, type TestResult } from "../../core/evidence.ts";
import { unique } from "../../core/lists.ts";
import { inFolder } from "../../core/shell.ts";
import { tail } from "../../core/text.ts";
import { reproduceCommand } from "../run-check.ts";
import { WHOLE_FILE } from "../tools/tool.ts";
import { type Fault, Unverified } from "./faults.ts";
import type { Lab, Observed } from "./lab.ts";
import type { Segment } from "./segments.ts";
import { fullNameOf, testsWith, without } from "./test-names.ts";
import { listOf, steady } from "./text.ts";

/** One check at both ends of a segment. */
export interface Trial {
  check: Check;
  /** Absent for a check that the segment added. */
  before: Observed | undefined;
  after: Observed;
  notes: string[];
}

/** More tests than this that fail on the parent too are a broken machine, not flakes. */
const FLAKES = 3;

export const foundNoTests = (result: Observed | undefined): boolean =>
  result?.status === "unverified" && Boolean(result.cause?.includes("ran zero tests"));

/** A runner that names its tests failed before it came to one. Being red already, it would excuse any break. */
export const reachesNoTest = (check: Check, { status, tests = [] }: Observed): boolean =>
  isTestCheck(check) && Boolean(check.tool) && status === "failed" && tests.every(({ name }) => name === WHOLE_FILE);

/** Runs suspected flakes again, and leaves the settled result in the trial. Throws `Unverified`. */
export async function findRegressions(lab: Lab, segment: Segment, trial: Trial): Promise<Fault[]> {
  const { check, before } = trial;
  const newlyRed = () => compare(segment, trial.check, before, trial.after);
  const first = newlyRed();
  const isDeterministic = !isTestCheck(check) && trial.after.errors.some(({ file }) => file);
  if (first.length === 0 || isDeterministic) return first;

  const passedBefore = new Set(testsWith("passed", before).map(fullNameOf));
  const asksParent = before && first.some(({ rule, subject }) => rule !== "failing-test" || passedBefore.has(subject));
  const runAgain = async () => {
    trial.after = merge(trial.after, await lab.runOne(segment.head, check, { fresh: true }));
    await lab.keep(segment.head, check, trial.after);
  };
  const [parent] = await Promise.all([asksParent && lab.runOne(segment.base, check, { fresh: true }), runAgain()]);
  if (!parent || newlyRed().length === 0) return newlyRed();
  if (parent.status === "unverified" && !foundNoTests(parent)) {
    throw new Unverified(`${check.name} cannot run, with or without the change: ${parent.cause}`);
  }

  const onParent = compare(segment, check, before, parent);
  const isShared = (fault: Fault) =>
    onParent.some(({ rule, subject }) => rule === fault.rule && subject === fault.subject);
  if (!newlyRed().some(isShared)) return newlyRed();
  await runAgain();
  const shared = newlyRed().filter(isShared);
  const nothingPasses = testsWith("passed", trial.after).length === 0;
  if (
    shared.length > FLAKES ||
    (shared.length > 0 && nothingPasses) ||
    shared.some(({ rule }) => rule !== "failing-test")
  ) {
    const seen = tail(shared[0]?.problem?.message ?? "", 600);
    throw new Unverified(`${check.name} passed before, and now fails with or without the change: ${seen}`);
  }
  if (shared.length > 0)
    trial.notes.push(`Flaky, and fails without the change too: ${listOf(shared.map(({ subject }) => subject))}`);
  return newlyRed().filter((fault) => !isShared(fault));
}

export function testFault(rule: Fault["rule"], check: Check, test: TestResult): Fault {
  const problem = test.error && { file: test.file, ...test.error };
  return {
    rule,
    subject: fullNameOf(test),
    problem,
    command: reproduceCommand(check, test),
    aliases: test.file ? [test.file] : [],
  };
}

export function checkFault(rule: Fault["rule"], check: Check, problem: Diagnostic): Fault {
  return { rule, subject: check.name, problem, command: inFolder(check.cwd, check.command) };
}

export const outputOf = (result: Observed): Diagnostic => ({
  message: [result.cause, tail(result.errors[0]?.message || result.output.trim(), 500)].filter(Boolean).join("\n"),
});

export function compare(segment: Segment, check: Check, before: Observed | undefined, after: Observed): Fault[] {
  if (after.status === "unverified") {
    if (foundNoTests(after)) return [];
    return [checkFault("cannot-run", check, outputOf(after))];
  }
  // What was red in a file stays old when the file is moved.
  const moved = new Set(
    segment.works.flatMap(({ files }) => files.filter(({ status }) => status !== "modified").map(({ path }) => path)),
  );
  const placeOf = (file?: string) => (file && !moved.has(file) ? file : "");
  const failed = testsWith("failed", after);
  if (failed.length > 0) {
    const fresh = without(failed, testsWith("failed", before), ({ file, name }) => `${placeOf(file)} ${name}`);
    return fresh.map((test) => testFault("failing-test", check, test));
  }
  if (after.status === "passed") return [];
  const located = (result?: Observed) => (result?.status === "failed" ? result.errors.filter(({ file }) => file) : []);
  const keyOf = ({ file, rule, message }: Diagnostic) => `${placeOf(file)} ${rule} ${steady(message)}`;
  if (located(after).length > 0) {
    return without(located(after), located(before), keyOf).map((error) => checkFault("failing-check", check, error));
  }
  const failedAlike = before?.status === "failed" && located(before).length + testsWith("failed", before).length === 0;
  return failedAlike ? [] : [checkFault("failing-check", check, outputOf(after))];
}

/** A test that passed in either run has passed. */
export function merge(first: Observed, second: Observed): Observed {
  if (first.status === "unverified") return second;
  if (second.status === "unverified") return first;
  const recovered = (one: Observed, other: Observed) => {
    const passed = without(testsWith("passed", other), testsWith("passed", one), fullNameOf).map(fullNameOf);
    return testsWith("failed", one)
      .map(fullNameOf)
      .filter((label) => passed.includes(label));
  };
  const flaky = unique([...(first.flaky ?? []), ...recovered(first, second), ...recovered(second, first)]);
  if (second.status === "passed") return { ...second, flaky: flaky.length > 0 ? flaky : [second.name] };
  const tests = second.tests?.map(
    (test): TestResult => (flaky.includes(fullNameOf(test)) ? { ...test, status: "passed", error: undefined } : test),
  );
  const mended = testsWith("failed", second).length > 0 && !tests?.some(({ status }) => status === "failed");
  return { ...second, tests, flaky, ...(mended && { status: "passed", errors: [] }) };
}
