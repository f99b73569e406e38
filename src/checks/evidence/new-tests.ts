import type { TestResult } from "../../core/evidence.ts";
import { unique } from "../../core/lists.ts";
import type { Census } from "./ratchet.ts";
import { renamesOf, succeeds } from "./refactors.ts";
import type { Trial } from "./regressions.ts";
import { casesOf, type TestCase } from "./test-cases.ts";
import { isTestCasePath, isTestPath } from "./test-files.ts";
import { testsWith, without } from "./test-names.ts";
import { touches, type Work } from "./work.ts";

/** The tests of one task, as written and as run. */
export interface OwnTests {
  /** Cases that are neither old ones, nor old ones renamed. */
  written: TestCase[];
  /** It also wrote tests inside source files, as Rust allows. */
  hasInline: boolean;
  /** Written, and not seen by any runner. */
  unrun: TestCase[];
  /** All that pass in the test files that it changed. */
  passing: TestResult[];
  /** Those of them that are new. */
  added: TestResult[];
  /** The changed files that hold tests. */
  files: string[];
}

export function ownTestsOf(work: Work, trials: Trial[], census: Census): OwnTests {
  const isOwn = (test: TestResult) =>
    (touches(work, test.file) && isTestPath(test.file ?? "")) ||
    casesOf(test, work.newCases).some(({ file }) => isTestPath(file));
  const own = (status: TestResult["status"]) => trials.flatMap(({ after }) => testsWith(status, after)).filter(isOwn);
  const all = writtenCases(work);
  const written = all.filter(({ file }) => isTestPath(file));
  const passing = own("passed");
  const running = new Set([...passing, ...own("failed")].flatMap((test) => casesOf(test, work.newCases)));
  return {
    written,
    hasInline: written.length < all.length,
    unrun: written.filter((one) => one.title !== undefined && !running.has(one)),
    passing,
    added: census.added.filter(isOwn),
    files: testFilesOf(work),
  };
}

export function testFilesOf({ tests, newCases }: Work): string[] {
  const named = tests.filter(({ path, status }) => status !== "deleted" && isTestCasePath(path));
  return unique([...named.map(({ path }) => path), ...newCases.map(({ file }) => file).filter(isTestPath)]);
}

function writtenCases(work: Work): TestCase[] {
  const titleOf = ({ title }: TestCase) => title ?? "";
  const vanished = without(work.oldCases, work.newCases, titleOf);
  const fresh = without(work.newCases, work.oldCases, titleOf);
  if (vanished.length === 0) return fresh;
  const renames = renamesOf(work);
  return fresh.filter((now) => !vanished.some((old) => succeeds(now, old, renames)));
}
