import { relative } from "node:path";
import type { TestResult } from "../../../core/evidence.ts";
import { inFolder, quote } from "../../../core/shell.ts";
import { WHOLE_FILE } from "../tool.ts";
import type { Call } from "./calls.ts";
import type { ToolRun } from "./instrument.ts";
import type { Paths } from "./paths.ts";

const BUILDERS = ["tsc", "babel", "swc", "esbuild", "tsup", "rollup"];

function launcherOf({ tool, call }: ToolRun): string[] {
  if (call && !tool.probe) return [...call.variables, ...call.launcher];
  const variables = [...(call?.variables ?? []), ...(call?.launcher.filter((word) => /^\w+=/.test(word)) ?? [])];
  if (!tool.probe) return [tool.name];
  if (!tool.probe.entry) return [...variables, "node"];
  if (tool.probe.standsInFor) return [...variables, tool.probe.standsInFor];
  if (call?.launcher[0] === "node") return [...variables, ...call.launcher];
  return [...variables, "npx", call?.program ?? tool.name];
}

/** The command for one test, from the repository's root, with the flags and the build step that its run had. */
export function commandFor(test: TestResult, run: ToolRun, calls: Call[], paths: Paths): string | undefined {
  if (!test.file || !run.tool.reproduce) return undefined;
  const cwd = paths.file(".") || ".";
  const args = run.tool.reproduce(run.args, relative(cwd, test.file), test.name === WHOLE_FILE ? undefined : test.name);
  const builds = calls
    .slice(0, run.call ? calls.indexOf(run.call) : 0)
    .filter((call) => BUILDERS.includes(call.program) && call.cwd === cwd && !call.args.includes("--noEmit"))
    .map((call) => quote("npx", call.program, ...call.args));
  const venv = !run.tool.probe && paths.has(paths.file(".venv/pyvenv.cfg")) ? ['PATH=".venv/bin:$PATH"'] : [];
  const command = [
    ...venv,
    ...launcherOf(run),
    quote(...args.map((arg) => arg.replace(`file://${paths.cwd}`, ".").replace(paths.cwd, "."))),
  ].join(" ");
  return inFolder(cwd, [...builds, command].join(" && "));
}
