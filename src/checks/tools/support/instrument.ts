import { mkdir, readdir } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { type Check, isTestCheck } from "../../../core/evidence.ts";
import { quote } from "../../../core/shell.ts";
import { TOOLS, toolOf } from "../index.ts";
import type { Tool } from "../tool.ts";
import type { Call } from "./calls.ts";
import { withOwnReport } from "./own-report.ts";
import { installProbes } from "./probes.ts";
import { readReport } from "./reports.ts";

/** One run of a known tool. */
export interface ToolRun {
  tool: Tool;
  cwd: string;
  args: string[];
  version?: string;
  call?: Call;
  /** Undefined when the tool wrote none. */
  report?: string;
  /** The report is text that the tool would have printed. */
  captured?: boolean;
}

export interface Instrumented {
  command: string;
  /** The tools that should report. */
  expected: Tool[];
  collect(): Promise<ToolRun[]>;
}

export interface Setting {
  root: string;
  /** An empty folder for this run of the check, outside the tree. */
  scratch: string;
  /** Relative to the root. */
  only: string[];
}

const REDIRECTS = { stdout: ">", stderr: "2>", both: "&>" };

async function probedRuns(reports: string, root: string, calls: Call[]): Promise<ToolRun[]> {
  const runs: ToolRun[] = [];
  for (const name of (await readdir(reports)).filter((file) => file.endsWith(".run")).sort()) {
    const record = JSON.parse((await readReport(join(reports, name))) ?? "{}");
    const tool = TOOLS.find((known) => known.name === record.tool);
    const call = calls.find((each) => toolOf(each) === tool && resolve(root, each.cwd) === record.cwd);
    const report = await readReport(join(reports, name.replace(/run$/, "out")));
    if (tool) runs.push({ ...record, tool, call, report });
  }
  return runs;
}

/** Changes a check's command so that each known tool in it writes its machine format into the scratch folder. */
export async function instrument(check: Check, calls: Call[], setting: Setting): Promise<Instrumented> {
  const { root, scratch, only } = setting;
  const reports = join(scratch, "reports");
  await mkdir(reports);
  const format = TOOLS.find((tool) => tool.name === check.tool && !tool.matches);
  if (format) return withOwnReport(check, format, scratch);

  const lines: string[] = [];
  const planned: (ToolRun & { path: string })[] = [];

  let command = check.command;
  for (const call of calls.toReversed()) {
    const tool = toolOf(call);
    const { source } = call;
    if (!tool?.rewrite || !source) continue;
    const path = join(reports, `${source.start}.out`);
    const files = only.map((file) => relative(call.cwd, file)).filter((file) => !file.startsWith("../"));
    const { args, capture } = tool.rewrite(call.args, path, files);
    // What was there stays as it was written, so that globs and variables still expand.
    const written = args.map((arg) => source.args[call.args.indexOf(arg)] ?? quote(arg));
    const redirect = capture ? [REDIRECTS[capture], quote(path)] : [];
    const words = [...call.variables, ...call.launcher, ...written, ...source.redirects, ...redirect];
    command = command.slice(0, source.start) + words.join(" ") + command.slice(source.end);
    planned.unshift({ tool, call, cwd: call.cwd, args: call.args, path, captured: capture !== undefined });
  }

  const named = TOOLS.filter((tool) => tool.name === check.tool || calls.some((call) => toolOf(call) === tool));
  for (const tool of named) {
    if (!tool.env || planned.some((run) => run.tool === tool)) continue;
    const path = join(reports, `${tool.name}.out`);
    for (const [name, value] of Object.entries(tool.env(path))) lines.push(`export ${name}="$${name} "${quote(value)}`);
    planned.push({ tool, cwd: calls.find((call) => toolOf(call) === tool)?.cwd ?? check.cwd ?? ".", args: [], path });
  }

  const fansOut = calls.some((call) => call.fansOut);
  // A task replayed from a cache would report none of its tests.
  if (fansOut && isTestCheck(check)) lines.push("export TURBO_FORCE=true NX_SKIP_NX_CACHE=true");
  const probed = (fansOut ? TOOLS : named).filter((tool) => tool.probe);
  if (probed.length > 0) lines.push(...(await installProbes(probed, setting)));

  return {
    command: [...lines, command].join("\n"),
    // A copy in `node_modules/.bin` comes ahead of a stand-in, and then only its exit code is known.
    expected: named.filter(
      (tool) => (tool.probe && !tool.probe.standsInFor) || planned.some((run) => run.tool === tool),
    ),
    async collect() {
      const rewritten = await Promise.all(planned.map(async (run) => ({ ...run, report: await readReport(run.path) })));
      return [...(await probedRuns(reports, root, calls)), ...rewritten.filter((run) => run.report !== undefined)];
    },
  };
}
