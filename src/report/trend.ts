// Each verdict leaves a few figures beside its journal, so that a trend costs no more than reading those.
import { join } from "node:path";
import { parseJson } from "../core/json.ts";
import { textIn } from "../store/files.ts";
import { listRuns, runDir } from "../store/runs.ts";
import type { Evidence } from "./evidence.ts";

export type TrendPoint = Pick<
  Evidence,
  "run" | "status" | "startedAt" | "labels" | "passRate" | "costUsd" | "unpricedTokens"
>;

const POINTS = 10;

export function trendPath(root: string, run: string): string {
  return join(runDir(root, run), "reports", "trend.json");
}

export function trendPoint({
  run,
  status,
  startedAt,
  labels,
  passRate,
  costUsd,
  unpricedTokens = 0,
}: TrendPoint): TrendPoint {
  return { run, status, startedAt, labels, passRate, costUsd, unpricedTokens };
}

/** It ends with this run. */
export function trendOf(root: string, evidence: Evidence): TrendPoint[] {
  const earlier = listRuns(root)
    .flatMap((run) => readPoint(trendPath(root, run)) ?? [])
    .filter(({ startedAt }) => startedAt < evidence.startedAt)
    .sort((a, b) => a.startedAt - b.startedAt);
  return [...earlier, trendPoint(evidence)].slice(-POINTS);
}

/** A run with no verdict has none. */
function readPoint(path: string): TrendPoint | undefined {
  const point = parseJson<TrendPoint>(textIn(path));
  return point ? trendPoint(point) : undefined;
}
