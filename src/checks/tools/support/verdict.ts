import type { Check, CheckResult, Diagnostic, TestResult } from "../../../core/evidence.ts";
import type { ExecResult } from "../../../workspace/types.ts";
import type { Call } from "./calls.ts";
import { browserCause, missingCause, noReportCause, noTestsCause, refusalCause, timeoutCause } from "./causes.ts";

/** All that was seen of one run of a check. */
export interface Observed {
  calls: Call[];
  exec: ExecResult;
  output: string;
  errors: Diagnostic[];
  tests?: TestResult[];
  /** Why a report that should be there cannot be believed. */
  problem?: string;
  /** It changed files that it should only have read. */
  rewrote?: boolean;
}

type Verdict = Pick<CheckResult, "status" | "cause">;

const PYTEST_FOUND_NONE = 5;
const NO_TESTS =
  /^No tests? (?:files )?found|^Error: No tests? (?:files )?found|^Could not find '|^no packages to test|Couldn.t find any files to test/m;

export function judge(check: Check, seen: Observed, timeoutSeconds: number): Verdict {
  const { exec, output, errors, tests, problem } = seen;
  const refusal = refusalCause(exec);
  const unverified = (cause: string): Verdict => ({
    status: "unverified",
    cause: refusal ? `${cause} ${refusal}` : cause,
  });
  if (exec.timedOut) return unverified(timeoutCause(check, timeoutSeconds, output));

  const failures = tests?.filter((test) => test.status === "failed") ?? [];
  const passed = tests?.some((test) => test.status === "passed") ?? false;
  const clean = exec.exitCode === 0;
  const browser = failures.map((test) => browserCause(test.error?.message ?? ""));
  if (browser[0] && browser.every(Boolean)) return unverified(browser[0]);
  // A test script may let a type error by on purpose; a lint or types check is about nothing else.
  const hasErrors = errors.length > 0 && (!clean || check.kind === "lint" || check.kind === "types");
  if (failures.length > 0 || hasErrors || seen.rewrote) return { status: "failed", cause: refusal };

  // Tests that pass may well print "not found" themselves.
  const missing = (!passed || exec.exitCode === 127) && missingCause(check, seen.calls, exec, output);
  if (missing) return unverified(missing);
  const noBrowser = !clean && !passed && browserCause(output);
  if (noBrowser) return unverified(noBrowser);
  const noneFound = tests
    ? clean || exec.exitCode === PYTEST_FOUND_NONE || NO_TESTS.test(output)
    : problem && NO_TESTS.test(output);
  if (!passed && noneFound) return unverified(noTestsCause(check, tests?.length ?? 0));
  if (!clean) return refusal ? { status: "unverified", cause: refusal } : { status: "failed" };
  return problem ? unverified(noReportCause(check, problem)) : { status: "passed" };
}
