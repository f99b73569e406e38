// Steps that a fleet's workers perform. A job outlives the sitting that sent it, so that its result is not lost.
import type { Happening } from "./events.ts";
import type { Handlers, RunState } from "./state.ts";
import { keyOf, type Step } from "./steps.ts";

export interface SentJob {
  id: string;
  step: Step;
  /** The place of the last report that is in the journal. */
  heard: number;
  /** Each worker that takes the job over has a higher one. */
  attempt: number;
  worker?: string;
}

interface Reported {
  worker: string;
  attempt: number;
  sandbox: boolean;
  happenings: Happening[];
}

const STREAMED = new Set<Happening["type"]>(["spent", "fallback.taken", "activity", "session.opened", "note"]);

export const jobHandlers: Handlers = {
  "sitting.started"(state, { choices }) {
    if (!choices.temporal) state.jobs.clear();
  },
  "step.started"(state, { step }) {
    nameWorker(state, keyOf(step));
  },
  "job.sent"(state, { key, id }) {
    const step = state.running.get(key)?.step;
    if (step) state.jobs.set(key, { id, step, heard: 0, attempt: 0 });
    nameWorker(state, key);
  },
  "job.heard"(state, { key, place, taken }) {
    const job = state.jobs.get(key);
    if (!job) return;
    job.heard = place;
    if (!taken) return;
    Object.assign(job, { worker: taken.worker, attempt: taken.attempt });
    state.unsandboxed ||= !taken.sandbox;
    nameWorker(state, key);
  },
  "job.dropped"(state, { key }) {
    state.jobs.delete(key);
  },
  "step.ended"(state, { key, cut }) {
    if (!cut) state.jobs.delete(key);
  },
  "step.failed"(state, { key }) {
    state.jobs.delete(key);
  },
};

/** What to record of a report: nothing twice, and from a worker that was given up on, only what it spent. */
export function heardOf(state: RunState, key: string, report: Reported, place: number): Happening[] {
  const { worker, attempt, sandbox, happenings } = report;
  const job = state.jobs.get(key);
  if (!job || place <= job.heard) return [];
  const taken = attempt > job.attempt ? { worker, attempt, sandbox } : undefined;
  const counts = ({ type }: Happening): boolean => (attempt < job.attempt ? type === "spent" : STREAMED.has(type));
  return [{ type: "job.heard", key, place, taken }, ...happenings.filter(counts)];
}

/** Steps that an earlier sitting left with the workers. They go on as they are, whatever would be decided now. */
export function stepsWithWorkers(state: RunState): Step[] {
  return [...state.jobs.values()].map(({ step }) => step);
}

function nameWorker(state: RunState, key: string): void {
  const running = state.running.get(key);
  const job = state.jobs.get(key);
  if (running && job) running.worker = job.worker ?? null;
}
