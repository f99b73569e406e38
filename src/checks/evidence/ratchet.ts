import type { TestResult } from "../../core/evidence.ts";
import type { Fault } from "./faults.ts";
import { renamesOf, succeeds } from "./refactors.ts";
import { type Trial, testFault } from "./regressions.ts";
import type { Segment } from "./segments.ts";
import { casesOf, type TestCase } from "./test-cases.ts";
import { fullNameOf, testsWith, without } from "./test-names.ts";
import { touches } from "./work.ts";

export interface Census {
  /** Passed at the base, and have no heir at the head. */
  lost: TestResult[];
  /** Pass at the head, and are not old tests under another name or in another file. */
  added: TestResult[];
}

/** Follows every test that passed to where it is now. Checks are pooled, since a test may move between them. */
export function takeCensus(segment: Segment, trials: Trial[]): Census {
  const all = (side: "before" | "after", status: TestResult["status"]) =>
    trials.flatMap((trial) => testsWith(status, trial[side]));
  // One that fails now is a regression, not a loss.
  const lost = new Set(
    without(all("before", "passed"), [...all("after", "passed"), ...all("after", "failed")], fullNameOf),
  );
  const added = new Set(
    without(all("after", "passed"), [...all("before", "passed"), ...all("before", "failed")], fullNameOf),
  );
  for (const work of lost.size > 0 ? segment.works : []) {
    const renames = renamesOf(work);
    const casesAmong = (tests: Set<TestResult>, cases: TestCase[]) =>
      new Map([...tests].map((test) => [test, casesOf(test, cases)]));
    const heirs = casesAmong(added, work.newCases);
    for (const [test, olds] of casesAmong(lost, work.oldCases)) {
      if (olds.length === 0 && !touches(work, test.file)) continue;
      const isMoved = (heir: TestResult) => heir.name === test.name && touches(work, heir.file);
      const isRenamed = (cases: TestCase[]) => cases.some((now) => olds.some((old) => succeeds(now, old, renames)));
      const heir = [...heirs.keys()].find(isMoved) ?? [...heirs].find(([, cases]) => isRenamed(cases))?.[0];
      if (!heir) continue;
      lost.delete(test);
      added.delete(heir);
      heirs.delete(heir);
    }
  }
  return { lost: [...lost], added: [...added] };
}

export function findLostTests(segment: Segment, trials: Trial[], { lost }: Census): Fault[] {
  const isLost = new Set(lost);
  return trials.flatMap(({ check, before, after }) => {
    const skipped = new Set(testsWith("skipped", after).map(fullNameOf));
    return testsWith("passed", before)
      .filter((test) => isLost.has(test))
      .map((test) => {
        const editor = segment.works.find((work) => touches(work, test.file));
        const message = skipped.has(fullNameOf(test))
          ? "It is skipped."
          : editor
            ? "It was removed, or its file is no longer run."
            : "Its file is unchanged: the runner no longer reaches it, or the process exits before it.";
        const fault = testFault("lost-test", check, test);
        const settings = segment.works.flatMap((work) => work.settings.tests.map(({ path }) => path));
        return {
          ...fault,
          problem: { message },
          owner: editor?.entry.task,
          aliases: [...(fault.aliases ?? []), ...settings],
        };
      });
  });
}

export function findRewrittenTests(segment: Segment, trials: Trial[]): Fault[] {
  const rewrittenAt = (side: "before" | "after") => new Set(trials.flatMap((trial) => trial[side]?.rewritten ?? []));
  const usual = rewrittenAt("before");
  // A formatter in the test script may rewrite what a task has just written.
  const isOdd = (path: string) => !usual.has(path) && !segment.works.some((work) => touches(work, path));
  return [...rewrittenAt("after")].filter(isOdd).map((subject) => ({ rule: "rewritten-test", subject }));
}
