import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { RunState } from "../core/state.ts";
import { featureReportPath, runDir } from "../store/runs.ts";
import { featureReporter } from "./feature.ts";
import { renderReport } from "./markdown.ts";
import { readReport } from "./report.ts";
import { trendPath, trendPoint } from "./trend.ts";

/** Each can be made again from the journal, so none waits for the disk. */
export async function writeReports(root: string, state: RunState): Promise<void> {
  const report = readReport(root, state);
  const { run } = report;
  const writeJson = (path: string, value: unknown): void => writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
  mkdirSync(dirname(trendPath(root, run)), { recursive: true });
  writeFileSync(join(runDir(root, run), "report.md"), renderReport(report, { from: runDir(root, run) }));
  writeJson(join(runDir(root, run), "report.json"), report);
  writeJson(trendPath(root, run), trendPoint(report));
  const featureOf = featureReporter(report);
  for (const criterion of report.criteria)
    writeJson(join(root, featureReportPath(run, criterion.id)), featureOf(criterion));
}
