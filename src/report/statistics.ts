import type { Event } from "../core/events.ts";
import type { CheckKind, CheckSummary } from "../core/evidence.ts";
import { JournalReader } from "../store/journal-reader.ts";
import { runDir } from "../store/runs.ts";

/** Over every time that a run's work was judged by one check. */
export interface CheckStatistics {
  name: string;
  kind: CheckKind;
  passed: number;
  failed: number;
  unverified: number;
  errors: number;
  meanMs: number;
}

const MAY_HOLD_SUMMARIES = /"summaries"|"run\.sealed"/;

export function statisticsOf(root: string, run: string): CheckStatistics[] {
  const all = new Map<string, CheckStatistics>();
  for (const event of new JournalReader(runDir(root, run)).read(MAY_HOLD_SUMMARIES)) {
    for (const { name, kind, status, errorCount, durationMs } of summariesIn(event)) {
      const row = all.get(name) ?? { name, kind, passed: 0, failed: 0, unverified: 0, errors: 0, meanMs: 0 };
      row[status] += 1;
      row.errors += errorCount;
      row.meanMs += (durationMs - row.meanMs) / (row.passed + row.failed + row.unverified);
      all.set(name, row);
    }
  }
  return [...all.values()].map((row) => ({ ...row, meanMs: Math.round(row.meanMs) }));
}

function summariesIn(event: Event): CheckSummary[] {
  if (event.type === "run.sealed") return event.stories ? [event.stories] : [];
  return ("summaries" in event && event.summaries) || [];
}
