import { groupBy } from "../../core/lists.ts";
import { clip } from "../../core/text.ts";
import type { Fault } from "./faults.ts";
import type { TestCase } from "./test-cases.ts";
import { isTestPath } from "./test-files.ts";
import type { Work } from "./work.ts";

/** Old tests that keep their name, and lost their teeth. They would let the next change break anything. */
export function findWeakenedTests(work: Work): Fault[] {
  const kept = new Set(work.newCases.flatMap(({ assertions }) => assertions));
  const oldCalls = new Set(work.oldCases.flatMap(({ calls }) => calls));
  const namesakes = groupBy(work.newCases, ({ title }) => title);
  return work.oldCases.flatMap((old): Fault[] => {
    const named = old.title === undefined ? [] : (namesakes.get(old.title) ?? []);
    const inFile = named.filter(({ file }) => file === old.file);
    const heirs = inFile.length > 0 ? inFile : named;
    const lost = old.assertions.filter((assertion) => !kept.has(assertion));
    const isWeaker = (now: TestCase) => {
      if (now.swallows && !old.swallows) return true;
      if (lost.length === 0) return false;
      // Rust's inline tests cannot be run as they were, so any assertion that changes has to be declared.
      if (!isTestPath(old.file)) return now.calls.every((name) => oldCalls.has(name));
      if (now.calls.some((name) => !old.calls.includes(name))) return false;
      if (now.calls.length === 0 && old.calls.length > 0) return true;
      const isPruned = now.assertions.every((assertion) => old.assertions.includes(assertion));
      return now.assertions.length < old.assertions.length && isPruned;
    };
    if (heirs.length === 0 || !heirs.every(isWeaker)) return [];
    const message = lost[0] ? `No longer asserted: ${clip(compact(lost[0]), 200)}` : "It now swallows errors.";
    const subject = `${old.file} › ${old.title}`;
    return [{ rule: "weakened-test", subject, problem: { message }, aliases: [old.file], owner: work.entry.task }];
  });
}

const compact = (tokens: string) => tokens.replace(/ ?([.(]) | (?=[),])/g, "$1");
