// A run at work: who is busy, where the time has gone, and where the money has.
import { roleOf, taskOf } from "../../core/steps.ts";
import { clip } from "../../core/text.ts";
import { describeStep } from "../../report/describe.ts";
import type { Reading } from "../followed-run.ts";
import type { LogLine } from "../log.ts";
import type { Pause, Span, Work } from "../timeline.ts";

export interface Busy {
  key: string;
  track: string;
  work?: Work;
  role?: string;
  task?: string;
  doing: string;
  /** In a fleet. */
  worker?: string;
  since: number;
}

export interface Overview {
  busy: Busy[];
  /** Tasks on their way through the merge queue. */
  queue: string[];
  spans: Span[];
  /** Indexes into `spans`. */
  criticalPath: number[];
  pauses: Pause[];
  spending: Array<[clock: number, usd: number]>;
  byRole: Array<[role: string, usd: number]>;
  latest: LogLine[];
}

const CHART_POINTS = 240;

export function overviewOf({ state, timeline, spending, log }: Reading): Overview {
  const stride = Math.ceil(spending.length / CHART_POINTS);
  const busy = [...state.running].map(([key, { step, since, activity, worker }]) => ({
    key,
    track: (step.kind === "review" ? "Review" : timeline.openSpan(key)?.track) ?? "",
    work: timeline.openSpan(key)?.work,
    role: roleOf(step),
    task: taskOf(step),
    doing: clip(activity ?? (roleOf(step) ? "Starting…" : (describeStep(step) ?? step.kind)), 300),
    worker: worker === null ? "no worker yet" : worker,
    since,
  }));
  return {
    busy: busy.sort((a, b) => a.track.localeCompare(b.track, "en", { numeric: true })),
    queue: [...state.byStatus.queued, ...state.byStatus.submitted],
    spans: timeline.allSpans(),
    criticalPath: timeline.criticalPath(),
    pauses: timeline.pauses,
    spending: spending.filter((_, index) => (spending.length - 1 - index) % stride === 0),
    byRole: [...state.spend.byRole].sort(([, a], [, b]) => b - a),
    latest: log.page({ role: "engine" }, 7).lines,
  };
}
