// A red test that turns green must owe that to the code, and not to an edit of what it expects.
import type { CheckResult, TestResult } from "../../core/evidence.ts";
import { WHOLE_FILE } from "../tools/tool.ts";
import { fullNameOf, testsWith, without } from "./test-names.ts";

/** Those that failed before, and do not now. One that only moved to another file still fails. */
export function mendedTests(before: CheckResult, after: CheckResult | undefined): TestResult[] {
  const [was, is] = [testsWith("failed", before), testsWith("failed", after)];
  return without(without(was, is, fullNameOf), without(is, was, fullNameOf), ({ name }) => name);
}

/** What remains red of them in their old form. A file that did not load stands for every test in it. */
export function stillFailing(mended: TestResult[], oldWay: CheckResult, after: CheckResult | undefined): TestResult[] {
  const unloaded = new Set(mended.filter(({ name }) => name === WHOLE_FILE).map(({ file }) => file));
  const named = mended.filter(({ name }) => name !== WHOLE_FILE);
  const inUnloaded = testsWith("failed", oldWay).filter(({ file }) => unloaded.has(file));
  const failing = new Set(testsWith("failed", oldWay).map(fullNameOf));
  const stopped = new Set(
    testsWith("failed", oldWay)
      .filter(({ name }) => name === WHOLE_FILE)
      .map(({ file }) => file),
  );
  return [
    ...named.filter((test) => failing.has(fullNameOf(test)) || stopped.has(test.file)),
    ...without(inUnloaded, testsWith("failed", after), fullNameOf),
  ];
}
