// A red runner that names no tests says the same with its exit code whatever else breaks. Its words are all there is.
import { isTestCheck } from "../../core/evidence.ts";
import { OUTPUT_LIMIT } from "../run-check.ts";
import type { Fault } from "./faults.ts";
import type { Lab, Observed } from "./lab.ts";
import { checkFault, type Trial } from "./regressions.ts";
import { type Segment, tasksOf } from "./segments.ts";
import { without } from "./test-names.ts";
import { steady } from "./text.ts";

const PASSING = /^\W*(?:[✓✔√]|ok\b|PASS)/;
const FAILING = /^\W*(?:[✖✗✘×]|not ok\b|\d+\) |[\w.]*(?:Error|Exception)\b)|\b(?:FAIL|FAILED|FAILURE|ERROR)\b/;
const PASS_COUNT = /\d pass|pass\w*[:= ] ?\d+\W+fail/i;
/** In "passed: 12 failed: 1", the count is the number after the word. */
const COUNT = /\b(\d{1,9}) (?:(?:tests?|specs?) )?fail\w*\b(?![:=] ?\d| \d+\s*$)|\bfail\w*[:= ] ?(\d{1,9})\b/gi;

export async function findBlindFailures(lab: Lab, segment: Segment, { check, before, after }: Trial): Promise<Fault[]> {
  const isBlindRed = (result: Observed) => result.status === "failed" && !result.tests;
  if (!isTestCheck(check) || !before || !isBlindRed(before) || !isBlindRed(after)) return [];
  const first = tasksOf(segment).length > 0 ? newFailures(before.output, after.output) : [];
  if (first.length === 0) return [];
  // What a second run does not repeat is a flake, or noise.
  const again = await lab.runOne(segment.head, check, { fresh: true });
  const repeated = new Set(newFailures(before.output, again.output).map(shapeOf));
  const lines = first.filter((line) => repeated.has(shapeOf(line)));
  return lines.length > 0 ? [checkFault("more-failures", check, { message: lines.join("\n") })] : [];
}

/** Numbers move whenever a test is added. */
const shapeOf = (line: string): string => steady(line).replace(/\d+/g, "#");

export function newFailures(before: string, after: string): string[] {
  const [was, is] = [countOf(before), countOf(after)];
  const grown = is > was ? [`It counts ${is} failures, and counted ${was} before.`] : [];
  const [old, now] = [failingLines(before), failingLines(after)];
  // Only the end of a long output is kept, so mending one failure brings earlier ones into view.
  const known = new Set(old.map(shapeOf));
  const start = before.length < OUTPUT_LIMIT ? 0 : now.findIndex((line) => known.has(shapeOf(line)));
  return [...grown, ...without(start < 0 ? [] : now.slice(start), old, shapeOf)];
}

const failingLines = (output: string): string[] =>
  output.split("\n").filter((line) => FAILING.test(line) && !PASSING.test(line));

function countOf(output: string): number {
  // A passing test may be called "locks after 5 failed attempts".
  const lines = output.split("\n").filter((line) => !PASSING.test(line) || PASS_COUNT.test(line));
  const counts = lines.flatMap((line) => [...line.matchAll(COUNT)]);
  return Math.max(0, ...counts.map(([, leading, trailing]) => Number(leading ?? trailing)));
}
