import type { Check, CheckSummary } from "../../core/evidence.ts";
import { detectNewChecks } from "./adoption.ts";
import type { Fault } from "./faults.ts";
import { Lab, type Observed } from "./lab.ts";
import { findLoosening } from "./loosening.ts";
import { runOldRules, runOldTests } from "./old-way.ts";
import { findLostTests, findRewrittenTests, takeCensus } from "./ratchet.ts";
import { judgeRedThenGreen, needsRed } from "./red-green.ts";
import { RedRun } from "./red-run.ts";
import { findRegressions, foundNoTests, outputOf, type Trial } from "./regressions.ts";
import { type Segment, tasksOf } from "./segments.ts";
import { summarize } from "./summaries.ts";
import { findTampering } from "./tampering.ts";
import { isTestCheck, testsWith } from "./test-names.ts";
import { settled } from "./together.ts";
import type { Bench, TaskEvidence } from "./types.ts";
import { findWeakenedTests } from "./weakened-tests.ts";
import { changesCode, type Work } from "./work.ts";

export interface Findings {
  faults: Fault[];
  summaries: CheckSummary[];
  /** Those given, and those adopted. */
  checks: Check[];
  tasks: Map<string, TaskEvidence>;
}

const SHOWN_TESTS = 20;

/** Applies every rule but the stories'. Throws `Unverified`. */
export async function judgeSegment(bench: Bench, segment: Segment, given: Check[]): Promise<Findings> {
  const detected = await detectNewChecks(bench, segment, given);
  const known = new Lab(bench, given);
  const lab = new Lab(bench, [...given, ...detected]);
  const tasks = tasksOf(segment);
  const testers = tasks.filter((work) => needsRed(work) && work.tests.length > 0);
  const together = new RedRun(lab, segment.base, testers);

  const baseRun = known.run(segment.base);
  const [before, after, oldTests, oldRules] = await settled([
    baseRun,
    lab.run(segment.head),
    baseRun.then((results) => runOldTests(known, segment, results)),
    baseRun.then((results) => runOldRules(known, segment, results)),
    // Started now so that it runs beside the head. A runner that names no tests is asked later, task by task.
    ...lab.checks
      .filter(({ kind, tool }) => kind === "unit" && tool && testers.length > 0)
      .map((check) => together.narrowed(check)),
  ]);

  const all = lab.checks.map(
    (check): Trial => ({ check, before: before.get(check.name), after: after.get(check.name) as Observed, notes: [] }),
  );
  // With no test check yet, the new one's failures are the task's to mend. Any other joins only once it passes.
  const isFirst = (check: Check) => isTestCheck(check) && !given.some(isTestCheck) && tasks.some(changesCode);
  const trials = all.filter(({ check, before, after }) => before || after.status === "passed" || isFirst(check));
  const regressions = (await settled(trials.map((trial) => findRegressions(lab, segment, trial)))).flat();
  const checks = [...given, ...detected.filter((check) => trials.some((trial) => trial.check === check))];
  const findings: Findings = {
    faults: regressions,
    summaries: summarize(lab, checks, trials),
    checks,
    tasks: new Map(),
  };

  const census = takeCensus(segment, trials);
  const isBroken = regressions.length > 0;
  if (!isBroken) {
    const lost = findLostTests(segment, trials, census);
    const isLost = new Set(lost.map(({ subject }) => subject));
    const broken = oldTests.filter(({ subject }) => !isLost.has(subject));
    findings.faults.push(...findRewrittenTests(segment, trials), ...lost, ...broken, ...oldRules);
  }
  const unadopted = all
    .filter((trial) => !trials.includes(trial))
    .map(({ check }) => `The new check ${check.name} does not pass, so it is not adopted.`);
  for (const work of segment.works) {
    const evidence = blankEvidence(work);
    findings.tasks.set(work.entry.task, evidence);
    if (!tasks.includes(work)) continue;
    const tampering = findTampering(work, known.checks);
    findings.faults.push(
      ...tampering.faults,
      ...findWeakenedTests(work),
      ...(await findLoosening(bench.repo, work, known.checks)),
    );
    if (isBroken) continue;
    const alone = tasks.length === 1 ? together : new RedRun(lab, segment.base, [work]);
    const { faults, redTests, proved, notes } = await judgeRedThenGreen(work, { trials, census, together, alone });
    // Another task may be what keeps this one's tests from running.
    findings.faults.push(
      ...faults.map((fault) => (fault.rule === "not-red" ? { ...fault, owner: work.entry.task } : fault)),
    );
    Object.assign(evidence, {
      redTests: redTests.slice(0, SHOWN_TESTS),
      proved,
      notes: [...notes, ...tampering.notes, ...unadopted],
    });
    const isExcused =
      bench.config.checks?.every((check) => !isTestCheck(check)) ||
      given.some((check) => isTestCheck(check) && !known.checks.includes(check));
    if (changesCode(work) && !isExcused && !runsTests(work, trials, redTests) && census.lost.length === 0) {
      const silent = trials.find(({ after }) => foundNoTests(after));
      findings.faults.push({
        rule: "no-tests",
        subject: silent?.check.name ?? "No test command was found that runs a test",
        problem: silent && outputOf(silent.after),
        owner: work.entry.task,
      });
    }
  }
  return findings;
}

const blankEvidence = ({ tests }: Work): TaskEvidence => ({
  redTests: [],
  proved: {},
  exceptions: [],
  changedTests: tests.filter(({ status }) => status !== "added").map(({ path }) => path),
  notes: [],
});

/** A new command that names no tests could be `true`, so it has to be seen failing. */
const runsTests = (work: Work, trials: Trial[], redTests: string[]) =>
  trials.some(({ check, before, after }) => {
    if (!isTestCheck(check)) return false;
    if (after.tests) return testsWith("passed", after).length + testsWith("failed", after).length > 0;
    return before !== undefined || redTests.length > 0 || (!needsRed(work) && work.newCases.length > 0);
  });
