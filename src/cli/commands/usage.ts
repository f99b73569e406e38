import { UsageError } from "../../core/errors.ts";
import { EXIT } from "../../core/exit.ts";
import { clip, thousands } from "../../core/text.ts";
import { type Grouping, type UsageReport, type UsageRow, usageReport } from "../../report/usage.ts";
import { describeSpend } from "../../report/usage-text.ts";
import { printJson, say, table } from "../output.ts";
import type { CommonFlags } from "../surface/flags.ts";

interface UsageFlags extends CommonFlags {
  by?: Grouping;
  all?: boolean;
}

const COUNTS = {
  SESSIONS: "sessions",
  CALLS: "calls",
  INPUT: "input_tokens",
  "CACHE READ": "cache_read_tokens",
  "CACHE WRITE": "cache_write_tokens",
  OUTPUT: "output_tokens",
} as const;

export async function usage(run: string | undefined, flags: UsageFlags): Promise<number> {
  const { all, by = all ? "run" : "role" } = flags;
  if (all && run !== undefined) throw new UsageError("--all is for every run.", "Give it, or a run's name.");
  const report = usageReport(flags.projectDir ?? ".", { run, all });
  if (flags.json) printJson(report);
  else say(report.summary.total_sessions === 0 ? "Nothing has been spent." : describeUsage(report, by));
  return EXIT.ok;
}

function describeUsage(report: UsageReport, by: Grouping): string {
  const { summary } = report;
  const rows = Object.entries(report[`${by}_breakdown`]).sort(
    ([, a], [, b]) => b.cost_usd - a.cost_usd || b.total_tokens - a.total_tokens,
  );
  // Sessions are summed by run, because one session can use two models or endpoints.
  const runs = Object.values(report.run_breakdown);
  const totals = Object.values(COUNTS).map((field) => thousands(runs.reduce((sum, row) => sum + row[field], 0)));
  const cost = describeSpend({ usd: summary.estimated_cost_usd, unpricedTokens: summary.unpriced_tokens });
  return [
    table([[by.toUpperCase(), ...Object.keys(COUNTS), "COST"], ...rows.map(cells), ["total", ...totals, cost]]),
    "\nInput includes the cached tokens.",
    ...(summary.notional ? ["Under a subscription, dollars are notional."] : []),
    ...(summary.unpriced_tokens > 0 ? ["Give an unpriced model its price under [prices] in config."] : []),
  ].join("\n");
}

function cells([name, row]: [string, UsageRow]): string[] {
  const counts = Object.values(COUNTS).map((field) => thousands(row[field]));
  return [clip(name, 60), ...counts, describeSpend({ usd: row.cost_usd, unpricedTokens: row.unpriced_tokens })];
}
