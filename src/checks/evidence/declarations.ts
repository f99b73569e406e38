import picomatch from "picomatch";
import type { Exception } from "../../core/evidence.ts";
import { unique } from "../../core/lists.ts";
import { type Fault, ruleOf } from "./faults.ts";
import { mentions, testsNamed } from "./test-names.ts";
import type { Entry } from "./types.ts";

/** The name of the one exception to red-then-green that a task can have. */
const NO_RED = "no-red";
const SHOWN = 20;

/** Sorts an entry's faults into exceptions, and those that nothing it declared covers. */
export function excuse(entry: Entry, faults: Fault[]): { exceptions: Exception[]; unexcused: Fault[] } {
  const exceptions = new Map<string, Exception>();
  const unexcused: Fault[] = [];
  for (const fault of faults) {
    const kind = ruleOf(fault).excuse;
    const declared = kind && declarationFor(entry, fault, kind);
    if (!declared) {
      unexcused.push(fault);
      continue;
    }
    const exception = exceptions.get(declared.test) ?? {
      kind,
      test: declared.test,
      reason: declared.reason,
      covers: [],
    };
    exception.covers.push(fault.subject);
    exceptions.set(declared.test, exception);
  }
  const bounded = [...exceptions.values()].map((one) => ({ ...one, covers: bound(unique(one.covers)) }));
  return { exceptions: bounded, unexcused };
}

const bound = (covers: string[]) =>
  covers.length > SHOWN ? [...covers.slice(0, SHOWN), `and ${covers.length - SHOWN} more`] : covers;

/** A reviewer accepts the breaks that it was shown, and not whatever else the same glob may come to cover. */
export function isAccepted(entry: Entry, { test, covers }: Exception): boolean {
  const shown = entry.accepted.filter((accepted) => accepted.test === test).flatMap((accepted) => accepted.covers);
  return entry.kind === "person" || covers.every((subject) => shown.includes(subject));
}

function declarationFor(entry: Entry, fault: Fault, kind: Exception["kind"]) {
  if (entry.kind === "person") {
    const test = fault.aliases?.[0] ?? fault.subject;
    return kind === "story" ? undefined : { test, reason: "A person made this change." };
  }
  const declared = [...entry.testChanges, ...entry.accepted].filter(({ test, reason }) => test.trim() && reason.trim());
  if (kind !== "no-red") return declared.find(({ test }) => test !== NO_RED && covers(test.trim(), fault));
  const reason = entry.noRedReason?.trim();
  return reason ? { test: NO_RED, reason } : declared.find(({ test }) => test === NO_RED);
}

/** Models name things loosely: by title, file, folder or glob, or by a file with a remark after it. */
function covers(declared: string, { subject, aliases = [] }: Fault): boolean {
  const path = declared.replace(/^\.\//, "").replace(/\/$/, "");
  const isMatch = picomatch(path || declared, { dot: true, basename: !path.includes("/") });
  const names = [subject, ...aliases];
  if (names.some((name) => name === path || name.startsWith(`${path}/`) || isMatch(name))) return true;
  const [file = "", ...rest] = subject.split(" › ");
  const test = rest.length > 0 ? { file, name: rest.join(" › ") } : { name: subject };
  return testsNamed(declared, [{ ...test, status: "passed" }]).length > 0 || mentions(declared, subject);
}
