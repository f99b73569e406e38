import { type Check, type CheckSummary, isTestCheck } from "../../core/evidence.ts";
import { unique } from "../../core/lists.ts";
import { clip } from "../../core/text.ts";
import { notRun } from "../run-check.ts";
import type { Lab } from "./lab.ts";
import { foundNoTests, reachesNoTest, type Trial } from "./regressions.ts";
import { fullNameOf, testsWith } from "./test-names.ts";
import { listOf } from "./text.ts";

export const SHOWN_ERRORS = 5;

/** One for each check, waived ones included. */
export function summarize(lab: Lab, checks: Check[], trials: Trial[]): CheckSummary[] {
  return checks.map((check) => {
    const trial = trials.find((one) => one.check.name === check.name);
    const waived = lab.bench.config.waive.includes(check.name);
    const cause = waived ? "A person waived it." : "It did not run.";
    return summaryOf(trial ?? { check, before: undefined, after: notRun(check, cause), notes: waived ? [cause] : [] });
  });
}

function summaryOf(trial: Trial): CheckSummary {
  const { name, kind, status, cause, durationMs, toolVersion, errors, tests } = trial.after;
  const count = (wanted: "passed" | "failed" | "skipped") => testsWith(wanted, trial.after).length;
  return {
    name,
    kind,
    status,
    cause,
    durationMs,
    toolVersion,
    errors: errors.slice(0, SHOWN_ERRORS).map((error) => ({ ...error, message: clip(error.message, 400) })),
    errorCount: errors.length,
    counts: tests && { passed: count("passed"), failed: count("failed"), skipped: count("skipped") },
    notes: [...notesOn(trial), ...trial.notes],
  };
}

function notesOn({ check, before, after }: Trial): string[] {
  if (reachesNoTest(check, after)) {
    return ["It fails before any test runs, so it verifies nothing. Code lands only once some test runs."];
  }
  const notes: string[] = [];
  const wasRed = new Set(testsWith("failed", before).map(fullNameOf));
  const stillRed = testsWith("failed", after)
    .map(fullNameOf)
    .filter((label) => wasRed.has(label));
  if (stillRed.length > 0) notes.push(`Red already, which blocks nothing: ${listOf(stillRed)}`);
  else if (before?.status === "failed" && after.status === "failed") {
    notes.push(
      before.errors.some(({ file }) => file)
        ? `Red already, which blocks nothing: errors in ${listOf(unique(before.errors.flatMap(({ file }) => file ?? [])))}`
        : `Red already, which blocks nothing. Weaker evidence: it lists no errors, so new ones ${isTestCheck(check) ? "show only in what it prints" : "cannot be told from old"}.`,
    );
  }
  if (after.flaky?.length) notes.push(`Flaky, and passed when run again: ${listOf(after.flaky)}`);
  if (foundNoTests(after)) notes.push("It finds no tests yet. The first task that changes code must add one.");
  if (isTestCheck(check) && !after.tests && after.status !== "unverified") {
    notes.push("Weaker evidence: it gives no result for each test, so only its exit code counts.");
  }
  return notes;
}
