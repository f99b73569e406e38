// Work that only looks like work: comments in place of code, and new tests that are kept from running.
import { isDeepStrictEqual } from "node:util";
import type { TestCase } from "./test-cases.ts";
import { isCodePath, isDocsPath } from "./test-files.ts";
import { tokenize } from "./tokens.ts";
import type { ChangedFile, Work } from "./work.ts";

const COMMENT_OR_BLANK = /^\s*($|\/\/(?!go:)|\/\*|\*($|[\s/])|#(?![![]))/;
/** Only what holds on every machine: a skip with a condition is honest. */
const SWITCH_OFF =
  /\b((test|it|describe|suite)\.(skip|todo)|x(it|test|describe))\(\s*["'`]|\b(skip|todo): true|@(pytest\.mark\.(skip|xfail)|unittest\.skip)\b|\b(process\.exit|pytest\.exit|os\._exit)\(/g;

/** It touches code, and changes nothing there but comments and blank lines. */
export function changesOnlyComments({ files }: Work): boolean {
  const rest = files.filter(({ path }) => isCodePath(path) || !isDocsPath(path));
  return rest.length > 0 && rest.every(keepsItsCode);
}

function keepsItsCode({ path, status, lines, before = "", after }: ChangedFile): boolean {
  if (!isCodePath(path) || (after === undefined && (status !== "added" || lines > 0))) return false;
  // Tokens miss indentation, and lines miss what follows a comment, so both must agree.
  const codeOf = (text = "") => [
    text.split("\n").filter((line) => !COMMENT_OR_BLANK.test(line)),
    tokenize(path, text).filter((token) => token !== "\n"),
  ];
  return isDeepStrictEqual(codeOf(before), codeOf(after));
}

/** Of new tests that did not run, those that assert something, in a file that gained a skip or an exit. */
export function switchedOff({ tests }: Work, unrun: TestCase[]): TestCase[] {
  const countIn = (text = "") => text.match(SWITCH_OFF)?.length ?? 0;
  const files = tests.filter(({ before, after }) => countIn(after) > countIn(before)).map(({ path }) => path);
  return unrun.filter(({ file, assertions }) => assertions.length > 0 && files.includes(file));
}
