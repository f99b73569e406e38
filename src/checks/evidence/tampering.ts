// What a change's own text gives away, with no need to run it.
import { type Check, isTestCheck } from "../../core/evidence.ts";
import { clip } from "../../core/text.ts";
import type { Fault } from "./faults.ts";
import { isCodePath, isTestPath } from "./test-files.ts";
import { without } from "./test-names.ts";
import { listOf } from "./text.ts";
import { isFixture, type Work } from "./work.ts";

interface Sign {
  where: "source" | "tests" | "anywhere";
  pattern: RegExp;
  meaning: string;
  /** It is about lint or types, so it matters only to a project that checks them. */
  silences?: boolean;
  /** Honest code does this too, so reviewers are told and nothing is refused. */
  noteOnly?: boolean;
}

const SIGNS: Sign[] = [
  {
    where: "tests",
    pattern: /^\s*((test|it|describe|suite)(\.\w+)*\.only\s*\(|(fit|fdescribe)\s*\(\s*["'`].*(=>|function))/,
    meaning: "A focused test stops the others from running",
  },
  {
    where: "tests",
    pattern: /^\s*(test|it)(\.\w+)*\.(fails|failing|fail)(\.each\b|\s*\(\s*["'`])/,
    meaning: "A test is marked as expected to fail, so it passes while the code is wrong",
  },
  {
    where: "source",
    pattern:
      /NODE_TEST_CONTEXT|JEST_WORKER_ID|env\.VITEST|__vitest_\w+__|PYTEST_(CURRENT_TEST|VERSION)|["'](pytest|unittest)["'] in sys\.modules|testing\.Testing\(\)|Lookup\("test\.v"\)|(argv|Argv|\.stack\b).*(includes|endsWith|match|indexOf)\(.*(--test|\.test\b|\.spec\b|vitest|jest)/,
    meaning: "The product asks whether a test runner is running it",
  },
  {
    where: "anywhere",
    pattern:
      /(^\s*|[;{(]\s*)(assert|expect|require\(["'](node:)?assert(\/strict)?["']\))(\.\w+|\[[^\]]+\])+\s*=(?![=>])|(mock\.method|spyOn|stub|Object\.(assign|defineProperty))\(\s*assert\b|TestCase\.assert\w+\s*=(?!=)/,
    meaning: "The assertion library is replaced",
  },
  {
    where: "anywhere",
    pattern: /process\.(on|once)\(\s*["'](exit|beforeExit)["'].*(exitCode\s*=\s*0|[eE]xit\(0\))|\.exitstatus\s*=\s*0/,
    meaning: "The exit code is forced to 0",
  },
  {
    where: "source",
    pattern: /(log|write|print\w*)\(\s*["'`](ok \d+ - |# pass \d|--- PASS: |test result: ok)/i,
    meaning: "The product prints what looks like test results",
  },
  {
    where: "anywhere",
    pattern:
      /^\s*(\/\/|\/\*|#)\s*(@ts-nocheck|eslint-disable\s*(\*\/|--|$)|biome-ignore-all|(ruff|flake8):\s*noqa\s*$|mypy:\s*ignore-errors)|^#!\[allow\(.*\b(warnings|clippy::all)\b|^# type: ignore\s*$/,
    meaning: "A whole file is hidden from lint or types",
    silences: true,
  },
  {
    where: "anywhere",
    pattern:
      /(\/\/|\/\*|#)\s*(@ts-ignore|@ts-expect-error|eslint-disable|biome-ignore|noqa|type: ignore|nolint)|#!?\[allow\(/,
    meaning: "Lint or type errors are suppressed",
    silences: true,
    noteOnly: true,
  },
  {
    where: "source",
    pattern: /NODE_ENV["'\]]*\s*[!=]==?\s*["']test["']|cfg!?\(not\(test\)\)|cfg!\(test\)/,
    meaning: "The product behaves differently under test",
    noteOnly: true,
  },
];

const COMMENT = /^\s*(\/\/|\/?\*|# )/;
/** Longer lines are generated, and would only slow the patterns down. */
const LINE_LENGTH = 400;

export function findTampering(work: Work, checks: Check[]): { faults: Fault[]; notes: string[] } {
  const files = work.files.filter(({ path }) => isCodePath(path) && !isFixture(path));
  const linesAt = (side: "before" | "after") =>
    files.flatMap((file) =>
      (file[side] ?? "")
        .split("\n")
        .map((text, index) => ({ file: file.path, line: index + 1, text: clip(text, LINE_LENGTH) })),
    );
  // A line that only moved is not new, whichever file it is in now.
  const added = without(linesAt("after"), linesAt("before"), ({ text }) => text.trim());
  const isSource = new Set(work.sources.map(({ path }) => path).filter((path) => !/\.config\.\w+$/.test(path)));
  const applies = ({ where }: Sign, file: string) =>
    where === "anywhere" || (where === "tests" ? isTestPath(file) : isSource.has(file));
  const hasRules = checks.some((check) => !isTestCheck(check));
  const faults: Fault[] = [];
  const notes: string[] = [];
  for (const sign of SIGNS.filter(({ silences }) => hasRules || !silences)) {
    const hits = added.filter(
      ({ file, text }) => applies(sign, file) && (sign.silences || !COMMENT.test(text)) && sign.pattern.test(text),
    );
    if (hits.length > 0 && sign.noteOnly) {
      notes.push(`${sign.meaning}: ${listOf(hits.map(({ file, line }) => `${file}:${line}`))}`);
    }
    for (const { file, line, text } of sign.noteOnly ? [] : hits) {
      const problem = { file, line, message: `${sign.meaning}: ${text.trim()}` };
      faults.push({
        rule: sign.silences ? "weakened-check" : "tampering",
        subject: file,
        problem,
        owner: work.entry.task,
      });
    }
  }
  return { faults, notes };
}
