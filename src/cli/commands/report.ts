import { mkdir, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { messageOf, UsageError } from "../../core/errors.ts";
import { EXIT } from "../../core/exit.ts";
import { criterionIn, featureReporter } from "../../report/feature.ts";
import { renderCriterion, renderReport } from "../../report/markdown.ts";
import { loadReport, type Report } from "../../report/report.ts";
import { projectRoot } from "../../store/runs.ts";
import { printJson, tell } from "../output.ts";
import type { CommonFlags } from "../surface/flags.ts";

interface ReportFlags extends CommonFlags {
  featureId?: string;
  html?: boolean;
  output?: string;
}

export async function report(run: string | undefined, flags: ReportFlags): Promise<number> {
  const { featureId, output } = flags;
  const root = projectRoot(flags.projectDir ?? ".");
  const whole = await loadReport(root, { run, featureId });
  if (flags.json) {
    const data = featureId === undefined ? whole : featureReporter(whole)(criterionIn(whole, featureId));
    if (output !== undefined) await save(output, `${JSON.stringify(data, null, 2)}\n`);
    printJson(output === undefined ? data : { run: whole.run, file: resolve(output) });
  } else {
    const page = await render(root, whole, flags);
    if (output === undefined) process.stdout.write(page);
    else await save(output, page);
  }
  return EXIT.ok;
}

async function render(root: string, whole: Report, { html, featureId, output }: ReportFlags): Promise<string> {
  if (html) return (await import("../../dashboard/html-report.ts")).renderHtmlReport(root, whole.run);
  const from = output === undefined ? resolve() : dirname(resolve(output));
  if (featureId === undefined) return renderReport(whole, { from });
  return renderCriterion(whole, criterionIn(whole, featureId), { from });
}

async function save(path: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${messageOf(error)}.`, "The run is unchanged. Name another file.");
  }
  tell(`Wrote ${path}`);
}
