import { type Check, isTestCheck } from "../../core/evidence.ts";
import { detectChecks } from "../detect.ts";
import { treeAt } from "../tree.ts";
import type { Fault } from "./faults.ts";
import { needsRed, type RedEvidence } from "./red-green.ts";
import { foundNoTests, outputOf, reachesNoTest, type Trial } from "./regressions.ts";
import type { Segment } from "./segments.ts";
import { isManifestPath } from "./test-files.ts";
import type { Bench } from "./types.ts";
import { changesCode, type Work } from "./work.ts";

/** Checks that the head has and the run does not. A person who lists the checks gets exactly those. */
export async function detectNewChecks({ repo, config }: Bench, segment: Segment, checks: Check[]): Promise<Check[]> {
  const mayAdd = segment.works.some(
    ({ files, settings }) =>
      settings.tests.length + settings.rules.length > 0 || files.some(({ path }) => isManifestPath(path)),
  );
  if (config.checks || (!mayAdd && checks.some(isTestCheck))) return [];
  const found = await detectChecks(await treeAt(repo, segment.head));
  const isKnown = (check: Check) =>
    config.waive.includes(check.name) ||
    checks.some(({ name, command, cwd }) => name === check.name || (command === check.command && cwd === check.cwd));
  return found.filter((check) => !isKnown(check));
}

/** Code needs a test command that runs a test, unless a person chose otherwise. */
export function findMissingTests(
  { config }: Bench,
  work: Work,
  { given, trials, red }: { given: Check[]; trials: Trial[]; red: RedEvidence },
): Fault[] {
  const isWaived = given.some((check) => isTestCheck(check) && config.waive.includes(check.name));
  if (!changesCode(work) || isWaived || config.checks?.some(isTestCheck) === false) return [];
  const runsTests = ({ check, before, after }: Trial) => {
    if (!isTestCheck(check) || foundNoTests(after) || reachesNoTest(check, after)) return false;
    // A new command that names no tests could be `true`, so it has to be seen failing.
    const wasSeen = red.redTests.length > 0 || (!needsRed(work) && work.newCases.length > 0);
    return after.tests !== undefined || before !== undefined || wasSeen;
  };
  if (trials.some(runsTests)) return [];
  const broken = trials.find(({ check, after }) => reachesNoTest(check, after));
  const silent = broken ?? trials.find(({ after }) => foundNoTests(after));
  const message = broken
    ? `\`${broken.check.command}\` fails before any test runs. Mend that.\n${outputOf(broken.after).message}`
    : (silent?.after.cause ?? "No test command was found that runs a test.");
  return [{ rule: "no-tests", subject: silent?.check.name ?? "tests", problem: { message }, owner: work.entry.task }];
}
