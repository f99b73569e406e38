import { isTestCheck, type TestResult } from "../../core/evidence.ts";
import type { Fault } from "./faults.ts";
import { changesOnlyComments, switchedOff } from "./idle-work.ts";
import { importsInVain } from "./imports.ts";
import { type OwnTests, ownTestsOf } from "./new-tests.ts";
import { provedBy } from "./proofs.ts";
import type { Census } from "./ratchet.ts";
import type { RedRun } from "./red-run.ts";
import { foundNoTests, type Trial } from "./regressions.ts";
import { casesOf, type TestCase } from "./test-cases.ts";
import { fullNameOf, testsWith } from "./test-names.ts";
import { listOf } from "./text.ts";
import { changesCode, type Work } from "./work.ts";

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
  const trials = context.trials.filter(({ check }) => isTestCheck(check));
  const blind = trials.filter(({ after }) => !after.tests && after.status !== "unverified");
  const own = ownTestsOf(work, trials, context.census);
  const notes = own.hasInline ? ["Weaker evidence: inline Rust tests cannot be run without the code beside them."] : [];
  const unproved = (faults: Fault[] = []): RedEvidence => ({ faults, redTests: [], proved: {}, notes });

  const owner = work.entry.task;
  // A fix answers to the reviewer who asked for it, and who may have asked for a comment.
  if (needsRed(work) && work.entry.kind !== "fix" && changesOnlyComments(work)) {
    return unproved(work.files.map(({ path }) => ({ rule: "only-comments", subject: path, owner })));
  }

  const nameOf = ({ file, title }: TestCase) => `${file} › ${title}`;
  const unrun = blind.length > 0 ? [] : own.unrun.map(nameOf);
  // It has no owner yet, as another task may be what keeps these from running.
  if (unrun.length > 0 && own.added.length === 0 && trials.length > 0) {
    return unproved(unrun.map((subject) => ({ rule: "unrun-test", subject })));
  }
  const off = unrun.length > 0 && trials.length > 0 ? switchedOff(work, own.unrun) : [];
  if (off.length > 0) return unproved(off.map((one) => ({ rule: "unrun-test", subject: nameOf(one), owner })));
  if (unrun.length > 0) notes.push(`No check runs these new tests: ${listOf(unrun)}`);
  if (!needsRed(work) || trials.length === 0) return unproved();

  const isScript = blind.length > 0 && own.files.length > 0 && work.tests.every(({ status }) => status === "added");
  const addsTests = own.added.length > 0 || own.written.length > 0 || isScript;
  const { red, hollow } = await findRed(work, own, trials, context.together);
  if (addsTests && red.length === 0 && !isHollow(own.written) && (await failsAsWhole(blind, context.alone))) {
    notes.push("Weaker evidence: the test command as a whole fails without the change.");
    red.push(...own.files.map((name): TestResult => ({ name, status: "passed" })));
  }
  if (red.length > 0) return { faults: [], redTests: red.map(fullNameOf), proved: provedBy(work, red), notes };

  if (!addsTests) {
    if (changesCode(work) && !own.hasInline) notes.push("It changes code and adds no test, so no test proves it.");
    return unproved();
  }
  if (own.added.length === 0 && blind.some(({ before, after }) => [before?.status, after.status].includes("failed"))) {
    notes.push("Weaker evidence: the test command was red already, so its new tests show nothing.");
    return unproved();
  }
  if (work.entry.kind === "foundation" && trials.every(({ before }) => !before || foundNoTests(before))) {
    return unproved();
  }
  const message =
    hollow.length > 0
      ? "It fails without the change, but asserts nothing about it."
      : "It passes on the code as it was.";
  const subjects =
    [hollow.map(fullNameOf), own.added.map(fullNameOf), own.files].find(({ length }) => length > 0) ?? [];
  return unproved(subjects.map((subject) => ({ rule: "not-red", subject, problem: { message }, owner })));
}

const isHollow = (cases: TestCase[]) =>
  cases.length > 0 &&
  cases.every(
    ({ assertions, tautologies, calls }) => assertions.length === 0 && (tautologies > 0 || calls.length === 0),
  );

/** The task's tests that fail without it, and those that do so only through their imports. */
async function findRed(work: Work, own: OwnTests, trials: Trial[], run: RedRun) {
  const [red, hollow]: [TestResult[], TestResult[]] = [[], []];
  const [passing, added] = [new Set(own.passing), new Set(own.added)];
  const inVain = work.tests.filter((file) => own.files.includes(file.path) && importsInVain(work, file));
  for (const { check, after } of trials) {
    const mine = testsWith("passed", after).filter(
      (test) => passing.has(test) && !after.flaky?.includes(fullNameOf(test)),
    );
    if (mine.length === 0) continue;
    const statusesIn = (tests: TestResult[] = []) => new Map(tests.map((test) => [fullNameOf(test), test.status]));
    let result = await run.narrowed(check);
    let statuses = statusesIn(result.tests);
    if (result.status === "passed" && !mine.every((test) => statuses.has(fullNameOf(test)))) {
      result = await run.whole(check);
      statuses = statusesIn(result.tests);
    }
    for (const test of mine) {
      const status = statuses.get(fullNameOf(test));
      // Its file cannot load, the code hangs, or the runner cannot start without the change.
      const isUnreached = status === undefined && result.status !== "passed" && added.has(test);
      if (status !== "failed" && !isUnreached) continue;
      const isIdle =
        isHollow(casesOf(test, work.newCases)) || (isUnreached && inVain.some(({ path }) => path === test.file));
      (isIdle ? hollow : red).push(test);
    }
  }
  return { red, hollow };
}

async function failsAsWhole(blind: Trial[], run: RedRun): Promise<boolean> {
  for (const { check, before, after } of blind) {
    if (after.status !== "passed" || before?.status === "failed") continue;
    if ((await run.whole(check)).status !== "passed") return true;
  }
  return false;
}
