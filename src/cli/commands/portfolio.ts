import { UsageError } from "../../core/errors.ts";
import { type Surveyed, portfolio as survey } from "../../operations/across/portfolio.ts";
import { acrossOptions, asCell, conclude, type Row, type ScanFlags } from "../across.ts";
import { say, table } from "../output.ts";

const WINS_SHOWN = 10;

export async function portfolio(paths: string[], flags: ScanFlags & { agentsDir?: string }): Promise<number> {
  if (paths.length === 0 && flags.scan === undefined)
    throw new UsageError("No project is named.", "Give their folders, or --scan DIR.");
  const { provider: providerName, model, timeoutMinutes, agentsDir, projectDir: dir, json } = flags;
  const options = acrossOptions(flags, true);
  const { quickWins, path, ...across } = await survey({
    ...options,
    paths,
    dir,
    providerName,
    model,
    timeoutMinutes,
    agentsDir,
  });
  const code = conclude(across, rowOf, { json, signal: options.signal, more: { quickWins, path } });
  if (json) return code;
  const wins = quickWins
    .slice(0, WINS_SHOWN)
    .map(({ project, impact, effort, title }) => [project, impact, effort, title].map(asCell));
  if (wins.length > 0) say(`\n${table([["PROJECT", "IMPACT", "EFFORT", "QUICK WIN"], ...wins])}`);
  say(`\nThe whole index is in ${path}`);
  return code;
}

function rowOf({ entry, status, reasons }: Surveyed): Row {
  return entry ? { status: "done", detail: entry.goal, data: { entry } } : { status, detail: reasons.join(" ") };
}
