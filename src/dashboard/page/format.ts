import type { Label } from "../../core/gate.ts";
import type { FindingState, TaskStatus } from "../../core/state.ts";
import type { Severity } from "../../core/work.ts";
import type { RunCard } from "../views/head.ts";

export type Tone = "good" | "busy" | "warn" | "bad" | "queue" | "idle";

export const TASK_TONES: Record<TaskStatus, Tone> = {
  landed: "good",
  imported: "idle",
  skipped: "idle",
  queued: "queue",
  submitted: "queue",
  excepted: "queue",
  running: "busy",
  parked: "warn",
  failed: "bad",
  waiting: "idle",
};

/** In the order in which a person should look at them. */
export const LABEL_TONES: Record<Label, Tone> = {
  failed: "bad",
  unverified: "idle",
  attested: "warn",
  proved: "good",
  imported: "queue",
};

export const SEVERITY_TONES: Record<Severity, Tone> = { critical: "bad", high: "bad", medium: "warn", low: "idle" };

export const FINDING_WORDS: Record<FindingState["status"], string> = {
  open: "open",
  fixing: "being fixed",
  fixed: "waits for a second look",
  closed: "mended",
  noted: "noted",
};

const RUN_TONES = { running: "busy", paused: "warn", approved: "good", rejected: "bad", failed: "bad" } as const;

export function standingOf(run: Pick<RunCard, "status" | "ended"> & { needsPerson?: boolean }): [Tone, string] {
  // A run of errands ends by itself, also when they fail.
  if (run.ended === "done" && run.status !== "approved") return [RUN_TONES[run.status], run.status];
  if (run.ended) return ["idle", run.ended];
  return run.needsPerson ? ["warn", "needs you"] : [RUN_TONES[run.status], run.status];
}

export const px = (amount: number): string => `${amount}px`;
