import type { TestResult } from "../../core/evidence.ts";
import { type Substance, substanceOf } from "./assertions.ts";
import { stemOf } from "./imports.ts";
import { groupEnds, isString, tokenize } from "./tokens.ts";

/** One test as it is written. */
export interface TestCase extends Substance {
  file: string;
  /** Absent when it is computed. */
  title?: string;
  text: string;
}

type Found = { title?: string; body: string[] };

export function readCases(file: string, text: string): TestCase[] {
  const isPython = file.endsWith(".py");
  const found = isPython
    ? pythonCases(file, text)
    : /\.(go|rs)$/.test(file)
      ? functionCases(tokenize(file, text))
      : callCases(tokenize(file, text));
  return found.map(({ title, body }) => ({ file, title, text: body.join(" "), ...substanceOf(body, isPython) }));
}

/** Whether a runner's result may be this case's. */
function isResultOf(test: TestResult, { title }: TestCase): boolean {
  if (title === undefined) return true;
  const at = test.name.lastIndexOf(title);
  if (at === -1) return false;
  const before = test.name.slice(0, at);
  const after = test.name.slice(at + title.length);
  return /(^|[\s:.>›/])$/.test(before) && /^($|[[/]| [>›] )/.test(after);
}

/** The cases that a result may come from: those with its title, or else those whose title is computed. */
export function casesOf(test: TestResult, cases: TestCase[]): TestCase[] {
  const inFile = cases.filter(({ file }) => file === test.file);
  const near = inFile.length > 0 ? inFile : cases.filter(({ file }) => mayComeFrom(test.file, file));
  const fitting = near.filter((one) => isResultOf(test, one));
  const longest = Math.max(0, ...fitting.map(({ title }) => title?.length ?? 0));
  return longest > 0 || inFile.length > 0 ? fitting.filter(({ title }) => (title?.length ?? 0) === longest) : [];
}

/** A runner may name no file, a crate's root, or the compiled copy of a test. */
const mayComeFrom = (reported: string | undefined, file: string) =>
  !reported ||
  reported.endsWith(".rs") ||
  (/(^|\/)(dist|build|out|lib|\.\w+)\//.test(reported) && stemOf(reported) === stemOf(file));

const MODIFIER = /^(only|skip|todo|concurrent|sequential|serial|failing|fails|fixme)$/;
const CURRIED = /^(each|for|skipIf|runIf)$/;

function callCases(tokens: string[]): Found[] {
  const endOf = groupEnds(tokens);
  const found: Found[] = [];
  for (const [index, token] of tokens.entries()) {
    if (!/^[xf]?(test|it|specify)$/.test(token)) continue;
    if (tokens[index - 1] === "function" || (tokens[index - 1] === "." && tokens[index - 2] !== "t")) continue;
    let open = index + 1;
    let isTable = false;
    while (tokens[open] === ".") {
      const name = tokens[open + 1] ?? "";
      if (MODIFIER.test(name)) open += 2;
      else if (CURRIED.test(name)) open = tokens[open + 2] === "(" ? endOf(open + 2) : open + 3;
      else break;
      isTable ||= name === "each" || name === "for";
    }
    if (tokens[open] !== "(") continue;
    const first = tokens[open + 1] ?? "";
    const isFixed = isString(first) && !isTable && !first.includes("${") && tokens[open + 2] !== "+";
    const title = isFixed ? first.slice(1, -1).replace(/\\(.)/g, "$1") : undefined;
    found.push({ title, body: tokens.slice(open + (isString(first) ? 2 : 1), endOf(open) - 1) });
  }
  return found;
}

/** Go's `func TestName`, and Rust's `fn` under a test attribute. */
function functionCases(tokens: string[]): Found[] {
  const endOf = groupEnds(tokens);
  const found: Found[] = [];
  let marked = false;
  for (const [index, token] of tokens.entries()) {
    if (token === "test" && tokens[index + 1] === "]") marked = true;
    const title = tokens[index + 1] ?? "";
    const isTest = token === "fn" ? marked : token === "func" && /^Test(?!Main$)/.test(title);
    if (!isTest) continue;
    marked = false;
    const open = tokens.indexOf("{", index);
    found.push({ title, body: tokens.slice(open, endOf(open)) });
  }
  return found;
}

function pythonCases(file: string, text: string): Found[] {
  const definition = /^([ \t]*)(?:async )?def (test\w*)(.*(?:\n(?:\1[ \t)].*|[ \t]*$))*)/gm;
  return [...text.replaceAll("\r", "").matchAll(definition)].map(([, , title, body = ""]) => ({
    title,
    body: tokenize(file, `${body.trimEnd()}\n`),
  }));
}
