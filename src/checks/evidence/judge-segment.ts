import { type Check, type CheckSummary, isTestCheck } from "../../core/evidence.ts";
import { detectNewChecks, findMissingTests } from "./adoption.ts";
import { findBlindFailures } from "./blind-failures.ts";
import type { Fault } from "./faults.ts";
import { findHiddenFailures } from "./hidden-failures.ts";
import { Lab, type Observed } from "./lab.ts";
import { findLoosening } from "./loosening.ts";
import { runOldRules, runOldTests } from "./old-way.ts";
import { findLostTests, findRewrittenTests, takeCensus } from "./ratchet.ts";
import { judgeRedThenGreen, needsRed } from "./red-green.ts";
import { RedRun } from "./red-run.ts";
import { findRegressions, type Trial } from "./regressions.ts";
import { type Segment, tasksOf } from "./segments.ts";
import { summarize } from "./summaries.ts";
import { findTampering } from "./tampering.ts";
import { settled } from "./together.ts";
import type { Bench, TaskEvidence } from "./types.ts";
import { findWeakenedTests } from "./weakened-tests.ts";
import { changedTestsOf, changesCode, type Work } from "./work.ts";

export interface SegmentResult {
  faults: Fault[];
  summaries: CheckSummary[];
  /** Those given, and those adopted. */
  checks: Check[];
  tasks: Map<string, TaskEvidence>;
}

const SHOWN_TESTS = 20;

/** Applies every rule but the stories'. Throws `Unverified`. */
export async function judgeSegment(bench: Bench, segment: Segment, given: Check[]): Promise<SegmentResult> {
  const detected = await detectNewChecks(bench, segment, given);
  const known = new Lab(bench, given);
  const lab = new Lab(bench, [...given, ...detected]);
  const tasks = tasksOf(segment);
  const { all, oldWay, together } = await runSideBySide(known, lab, segment);

  // With no test check yet, the new one's failures are the task's to mend. Any other joins only once it passes.
  const isFirst = (check: Check) => isTestCheck(check) && !given.some(isTestCheck) && tasks.some(changesCode);
  const trials = all.filter(({ check, before, after }) => before || after.status === "passed" || isFirst(check));
  const checks = [...given, ...detected.filter((check) => trials.some((trial) => trial.check === check))];
  const unadopted = detected.filter((check) => !checks.includes(check));
  const regressions = (await settled(trials.map((trial) => findRegressions(lab, segment, trial)))).flat();
  const census = takeCensus(segment, trials);

  // While something fails, what else the runs show is only its echo.
  const isSound = regressions.length === 0;
  const lost = [...findLostTests(segment, trials, census), ...findHiddenFailures(segment, trials)];
  const isLost = new Set(lost.map(({ subject }) => subject));
  const faults = isSound
    ? [findRewrittenTests(segment, trials), lost, oldWay.filter(({ subject }) => !isLost.has(subject))]
    : [regressions];
  if (isSound) faults.push(...(await settled(trials.map((trial) => findBlindFailures(lab, segment, trial)))));
  const evidence = new Map(segment.works.map((work) => [work.entry.task, blankEvidence(work)]));
  for (const work of tasks) {
    const tampering = findTampering(work, known.checks);
    faults.push(tampering.faults, findWeakenedTests(work), await findLoosening(bench.repo, work, known.checks));
    if (!isSound) continue;
    const alone = tasks.length === 1 ? together : new RedRun(lab, segment.base, [work]);
    const red = await judgeRedThenGreen(work, { trials, census, together, alone });
    faults.push(red.faults, lost.length > 0 ? [] : findMissingTests(bench, work, { given, trials, red }));
    const left = unadopted.map(({ name }) => `The new check ${name} does not pass, so it is not adopted.`);
    evidence.set(work.entry.task, {
      ...blankEvidence(work),
      redTests: red.redTests.slice(0, SHOWN_TESTS),
      proved: red.proved,
      notes: [...red.notes, ...tampering.notes, ...left],
    });
  }
  return { faults: faults.flat(), summaries: summarize(lab, checks, trials), checks, tasks: evidence };
}

/** The head, the red tree and the old way all start at once. The base is nearly always known already. */
async function runSideBySide(known: Lab, lab: Lab, segment: Segment) {
  const testers = tasksOf(segment).filter((work) => needsRed(work) && work.tests.length > 0);
  const together = new RedRun(lab, segment.base, testers);
  // A runner that names no tests is asked later, task by task.
  const early = lab.checks.filter(({ kind, tool }) => kind === "unit" && tool && testers.length > 0);
  const baseRun = known.run(segment.base);
  const headRun = lab.run(segment.head);
  const [before, after, oldTests, oldRules] = await settled([
    baseRun,
    headRun,
    baseRun.then((results) => runOldTests(known, segment, results, headRun)),
    baseRun.then((results) => runOldRules(known, segment, results)),
    ...early.map((check) => together.narrowed(check)),
  ]);
  const all = lab.checks.map(
    (check): Trial => ({ check, before: before.get(check.name), after: after.get(check.name) as Observed, notes: [] }),
  );
  return { all, oldWay: [...oldTests, ...oldRules], together };
}

const blankEvidence = (work: Work): TaskEvidence => ({
  redTests: [],
  proved: {},
  exceptions: [],
  changedTests: changedTestsOf(work),
  notes: [],
});
