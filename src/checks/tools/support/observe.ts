import { messageOf } from "../../../core/errors.ts";
import { type Check, type Diagnostic, isTestCheck, type TestResult } from "../../../core/evidence.ts";
import type { Tool } from "../tool.ts";
import type { Call } from "./calls.ts";
import type { Instrumented, ToolRun } from "./instrument.ts";
import { Paths } from "./paths.ts";
import { commandFor } from "./reproduce.ts";

export interface Readings {
  errors: Diagnostic[];
  warnings: Diagnostic[];
  tests?: TestResult[];
  problem?: string;
  /** The plain text that went into reports, instead of being printed. */
  captured: string;
  /** The run that the check is mostly about. */
  main?: ToolRun;
}

/** Reads and joins the reports of every tool that ran. */
export async function observe(
  check: Check,
  plan: Instrumented,
  calls: Call[],
  root: string,
  stderr: string,
): Promise<Readings> {
  const found: Readings = { errors: [], warnings: [], captured: "" };
  const runs = await plan.collect().catch((error): ToolRun[] => {
    found.problem = `its report cannot be read: ${messageOf(error)}`;
    return [];
  });
  for (const run of runs) {
    const paths = new Paths(root, run.cwd);
    if (run.captured) found.captured += run.report?.replace(/^\{.*\n?/gm, "") ?? "";
    try {
      if (run.report === undefined) throw new Error("none was written");
      const { errors = [], warnings = [], tests, endedEarly } = run.tool.read(run.report, paths, stderr);
      if (endedEarly) found.problem ??= `${run.tool.name} stopped before its last test`;
      for (const test of tests ?? []) if (test.status === "failed") test.command = commandFor(test, run, calls, paths);
      found.errors = found.errors.concat(errors);
      found.warnings = found.warnings.concat(warnings);
      if (tests) found.tests = (found.tests ?? []).concat(tests);
    } catch (error) {
      found.problem ??= `the report of ${run.tool.name} cannot be read: ${messageOf(error)}`;
    }
  }
  const isMain = (tool: Tool) => isTestCheck(tool) === isTestCheck(check) || check.tool === tool.name;
  const wanted = plan.expected.find(isMain);
  found.main = runs.find((run) => isMain(run.tool));
  if (wanted && !found.main) found.problem ??= `${wanted.name} gave no results`;
  return found;
}
