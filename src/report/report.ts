// A run's report: its evidence, with the fixes that follow from it and what the journals say over time.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { RunState } from "../core/state.ts";
import type { Cause } from "../core/work.ts";
import { featureReportPath, listRuns, pickRun } from "../store/runs.ts";
import { asItStands } from "../workspace/standing.ts";
import { type Evidence, evidenceOf } from "./evidence.ts";
import { type Fix, fixesOf } from "./fixes.ts";
import { type CheckStatistics, statisticsOf } from "./statistics.ts";
import { type TrendPoint, trendOf } from "./trend.ts";

export interface Regression extends Cause {
  /** What fails now. */
  what: string;
  criterion?: string;
}

export interface Report extends Evidence {
  fixes: Fix[];
  regressions: Regression[];
  statistics: CheckStatistics[];
  /** The project's runs that reached a verdict, oldest first. */
  trend: TrendPoint[];
}

export function reportOf(evidence: Evidence, past: Partial<Pick<Report, "statistics" | "trend">> = {}): Report {
  const fixes = fixesOf(evidence);
  const regressions = fixes.flatMap(({ cause, message, criteria }) =>
    cause ? { what: message, criterion: criteria[0], ...cause } : [],
  );
  return { ...evidence, fixes, regressions, statistics: past.statistics ?? [], trend: past.trend ?? [] };
}

/** With no `run`: the latest open one, or with `featureId` the latest that has that criterion. */
export async function loadReport(
  root: string,
  { run, featureId }: { run?: string; featureId?: string | number } = {},
): Promise<Report> {
  const holdsIt = (name: string): boolean => existsSync(join(root, featureReportPath(name, String(featureId))));
  const name = run ?? (featureId === undefined ? undefined : listRuns(root).find(holdsIt));
  return readReport(root, await asItStands(root, pickRun(root, name, { orEnded: true })));
}

export function readReport(root: string, state: RunState): Report {
  const evidence = evidenceOf(state);
  return reportOf(evidence, { statistics: statisticsOf(root, evidence.run), trend: trendOf(root, evidence) });
}
