import { mkdtemp, realpath, rm } from "node:fs/promises";
import { join, normalize } from "node:path";
import type { Check, CheckResult, TestResult } from "../core/evidence.ts";
import { inFolder } from "../core/shell.ts";
import type { Place } from "../workspace/types.ts";
import { type Call, callsOf } from "./tools/support/calls.ts";
import { watchCause } from "./tools/support/causes.ts";
import { instrument, type Setting } from "./tools/support/instrument.ts";
import { observe } from "./tools/support/observe.ts";
import { Paths } from "./tools/support/paths.ts";
import { watchRewrites } from "./tools/support/rewrites.ts";
import { USE_VENV } from "./tools/support/venv.ts";
import { judge } from "./tools/support/verdict.ts";
import { versionOf } from "./tools/support/versions.ts";

export interface RunCheckOptions {
  /** For a check that sets none of its own. */
  timeoutSeconds: number;
  signal?: AbortSignal;
  /** Test files, relative to the repository's root. Others may run too. */
  only?: string[];
}

export const OUTPUT_LIMIT = 8000;
/** More would not be quicker than the whole suite, and might not fit on a command line. */
const ONLY_LIMIT = 200;

/** Runs one check, and reads its results. Rejects only when `signal` aborts. */
export async function runCheck(check: Check, place: Place, options: RunCheckOptions): Promise<CheckResult> {
  const root = await realpath(place.dir);
  const paths = new Paths(root);
  const calls = await callsOf(
    check.command,
    normalize(check.cwd ?? "."),
    async (file) => paths.read(file) || undefined,
  );
  const cause = watchCause(check, calls);
  if (cause) return notRun(check, cause);

  const run = async (only: string[]) => {
    const scratch = await mkdtemp(join(place.tmp, "check-"));
    try {
      return await runOnce(check, calls, place, { ...options, root, scratch, only });
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  };
  const only = options.only?.filter((file) => paths.has(file)) ?? [];
  if (only.length === 0 || only.length > ONLY_LIMIT) return (await run([])).result;
  const { result, narrowingMayMatter } = await run(only);
  return narrowingMayMatter ? (await run([])).result : result;
}

async function runOnce(check: Check, calls: Call[], place: Place, options: RunCheckOptions & Setting) {
  const { root, signal } = options;
  const timeoutSeconds = check.timeoutSeconds ?? options.timeoutSeconds;
  const rewritten = await watchRewrites(check, calls, place, signal);
  const plan = await instrument(check, calls, options);
  const browser = check.kind === "e2e" || plan.expected.some((tool) => tool.kind === "e2e");
  const exec = await place.exec(`${USE_VENV}\n${plan.command}`, { cwd: check.cwd, timeoutSeconds, signal, browser });
  const paths = new Paths(root);
  const tail = (text: string, limit: number) =>
    paths
      .text(text.slice(-4 * limit))
      .trimEnd()
      .slice(-limit);
  const stderr = tail(exec.stderr, OUTPUT_LIMIT / 2);
  const { tests, problem, main, ...found } = await observe(check, plan, calls, root, stderr);
  const rewrites = await rewritten();

  const onlyWarnings = exec.exitCode !== 0 && found.errors.length === 0 && check.kind === "lint";
  const errors = (onlyWarnings ? found.warnings : found.errors).concat(rewrites);
  const output = tail(
    [exec.stdout.trimEnd(), found.captured.trimEnd(), stderr].filter(Boolean).join("\n"),
    OUTPUT_LIMIT,
  );
  const verdict = judge(
    check,
    { calls, exec, output, errors, tests, problem, rewrote: rewrites.length > 0 },
    timeoutSeconds,
  );
  const toolVersion = verdict.status === "unverified" ? main?.version : await versionOf(main, place, signal);
  const { name, kind } = check;
  const result: CheckResult = {
    name,
    kind,
    ...verdict,
    durationMs: exec.durationMs,
    toolVersion,
    errors,
    tests,
    output,
  };
  // A part of a suite can miss a coverage threshold, or hold no test at all.
  const explained = exec.timedOut || errors.length > 0 || tests?.some((test) => test.status === "failed");
  return { result, narrowingMayMatter: main !== undefined && verdict.status !== "passed" && !explained };
}

/** The smallest command that runs a failing test, from the repository's root. */
export function reproduceCommand(check: Check, test: TestResult): string {
  return test.command ?? inFolder(check.cwd, check.command);
}

export function notRun({ name, kind }: Check, cause: string): CheckResult {
  return { name, kind, status: "unverified", cause, durationMs: 0, errors: [], output: "" };
}
