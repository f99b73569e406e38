// The terminal around one operation in many projects.

import { resolve } from "node:path";
import { UsageError } from "../core/errors.ts";
import { EXIT } from "../core/exit.ts";
import { unique } from "../core/lists.ts";
import { count, dollars, oneLine } from "../core/text.ts";
import type { Across, AcrossOptions, Visited } from "../operations/across/across.ts";
import { describeSpend } from "../report/usage-text.ts";
import { interruption } from "./interrupt.ts";
import { printJson, say, table, tell } from "./output.ts";
import { logLine } from "./progress.ts";
import type { SittingFlags } from "./surface/flags.ts";

export interface ScanFlags extends SittingFlags {
  scan?: string;
  all?: boolean;
}

/** One project's line in the table. */
export interface Row {
  status: string;
  detail: string;
  /** Its part of the JSON. */
  data?: object;
  /** In place of what this command spent. */
  costUsd?: number;
  unpricedTokens?: number;
}

const LONGEST_DETAIL = 160;
/** Each would otherwise be passed over in silence. */
const FOR_ONE_RUN = ["detach", "manifest", "temporal"] as const;

/** `spends`: the command calls models. */
export function acrossOptions(flags: ScanFlags, spends: boolean): AcrossOptions {
  const { scan, all, lanes, budget: budgetUsd, envFile, sandbox } = flags;
  if (!spends) return { scan, all };
  const single = FOR_ONE_RUN.find((flag) => flags[flag]);
  if (single) throw new UsageError(`--${single} is for one project, and this is for many.`, "Leave it out.");
  return {
    scan,
    all,
    lanes,
    budgetUsd,
    envFile: envFile && resolve(envFile),
    overrides: sandbox ? undefined : { sandbox: { enabled: false } },
    signal: interruption(),
    onStart: (scope) =>
      tell(
        `Found ${count(scope.projects, "project")}. They share ${count(scope.lanes, "lane")} and a cap of ${dollars(scope.budgetUsd)}.`,
      ),
    onEvent(project, event, state) {
      const line = logLine(event, state, false);
      if (line) tell(line.replace(/^/gm, () => `[${project}] `));
    },
  };
}

/** Prints the table or the JSON, and gives the exit code that the worst row calls for. */
export function conclude<Result>(
  across: Across<Result>,
  rowOf: (result: Result) => Row,
  { json, signal, more }: { json?: boolean; signal?: AbortSignal; more?: object },
): number {
  const rows = across.projects.map((project) => ({
    costUsd: project.costUsd,
    unpricedTokens: project.unpricedTokens,
    ...describe(project, rowOf),
    project,
  }));
  const statuses = rows.map(({ status }) => status);
  const costUsd = rows.reduce((sum, row) => sum + row.costUsd, 0);
  const unpricedTokens = rows.reduce((sum, row) => sum + row.unpricedTokens, 0);
  const reasons = across.capped && statuses.includes("paused") ? [`${across.capped} The same command goes on.`] : [];
  if (json) {
    const projects = rows.map(({ project: { name, root }, data, ...row }) => ({ ...data, name, root, ...row }));
    printJson({ projects, costUsd, unpricedTokens, reasons, ...more });
  } else {
    const cells = rows.map(({ project, status, costUsd: usd, unpricedTokens, detail }) => [
      asCell(project.name),
      status,
      usd + unpricedTokens > 0 ? describeSpend({ usd, unpricedTokens }) : "-",
      asCell(detail),
    ]);
    const tally = unique(statuses).map((one) => `${statuses.filter((other) => other === one).length} ${one}`);
    const hint = rows.some(({ project }) => project.foreign) ? ["--all takes other people's repositories too."] : [];
    const total = `${count(rows.length, "project")}: ${tally.join(", ")}. Cost: ${describeSpend({ usd: costUsd, unpricedTokens })}.`;
    say([table([["PROJECT", "STATE", "COST", "DETAIL"], ...cells]), "", total, ...reasons, ...hint].join("\n"));
  }
  if (signal?.aborted) return EXIT.interrupted;
  // A command that only looks has not failed because a run has.
  if (across.projects.some(({ error }) => error)) return EXIT.failed;
  if (!signal) return EXIT.ok;
  if (statuses.includes("failed") || statuses.includes("rejected")) return EXIT.failed;
  return statuses.includes("paused") ? EXIT.paused : EXIT.ok;
}

export function asCell(text: string): string {
  return oneLine(text, LONGEST_DETAIL);
}

function describe<Result>({ result, skipped, error }: Visited<Result>, rowOf: (result: Result) => Row): Row {
  if (error) return { status: "error", detail: error };
  if (skipped) return { status: "skipped", detail: skipped };
  return result === undefined ? { status: "paused", detail: "It has not started." } : rowOf(result);
}
