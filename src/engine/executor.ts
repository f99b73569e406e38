import { ProviderError } from "../agents/provider.ts";
import { decide } from "../core/decide.ts";
import { HandedBack, messageOf, UsageError } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import { stepsWithWorkers } from "../core/jobs.ts";
import { keyOf, type Step } from "../core/steps.ts";
import type { Journal } from "../store/journal.ts";
import { SetupError } from "../workspace/lanes/setup-error.ts";

/** The wall clock is read again this often, so that a wait ends on time after the machine has slept. */
const LONGEST_NAP_MS = 5_000;
const DEFAULT_WAIT_MS = 60_000;

/** As the signal's reason: another process goes on at once, so the run does not pause. */
export const HAND_OVER = Symbol("hand-over");

/** As the signal's reason: a limit outside the run has stopped it, and no person. */
export class Halt extends Error {}

export interface Execution {
  journal: Journal;
  perform(step: Step, signal: AbortSignal): Promise<Happening[]>;
  /** What has happened outside that the run must take in before it may end. */
  lastLook(): Promise<Happening[]>;
  signal: AbortSignal;
}

/** Decides, performs and records, until the run finishes, pauses or is interrupted. */
export async function execute({ journal, perform, lastLook, signal }: Execution): Promise<void> {
  const active = new Map<string, { stop: AbortController; done: Promise<void> }>();
  const fatal: unknown[] = [];
  let wake = (): void => {};
  journal.listen(({ type }) => type !== "activity" && wake());
  signal.addEventListener("abort", () => wake());

  const start = (step: Step): void => {
    const [key, stop] = [keyOf(step), new AbortController()];
    journal.record({ type: "step.started", step });
    const done = perform(step, stop.signal)
      .then(
        (results): Happening[] => [...results, { type: "step.ended", key }],
        (error: unknown) =>
          stop.signal.aborted || signal.aborted
            ? [{ type: "step.ended", key, cut: true } as const]
            : setback(step, error),
      )
      .then((happenings) => {
        active.delete(key);
        journal.record(...happenings);
      })
      .catch((error: unknown) => {
        fatal.push(error);
        wake();
      });
    active.set(key, { stop, done });
  };

  try {
    for (const step of stepsWithWorkers(journal.state)) start(step);
    while (!signal.aborted && fatal.length === 0) {
      const { start: steps, halt, wakeAt, end } = decide(journal.state, Date.now());
      if (end) {
        const news = await lastLook();
        const last = news.length === 0 && decide(journal.state, Date.now()).end;
        if (last) return journal.record(last);
        journal.record(...news);
        continue;
      }
      for (const key of halt) active.get(key)?.stop.abort();
      for (const step of steps) start(step);
      // A listener can abort as it hears a step start, when there is no sleep yet to be woken from.
      if (signal.aborted) break;
      let nap: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        wake = resolve;
        if (wakeAt !== undefined) nap = setTimeout(resolve, Math.min(wakeAt - Date.now(), LONGEST_NAP_MS));
      });
      clearTimeout(nap);
    }
  } finally {
    for (const { stop } of active.values()) stop.abort();
    await Promise.all([...active.values()].map(({ done }) => done));
  }
  if (fatal.length > 0) throw fatal[0];
  if (signal.reason === HAND_OVER) return;
  const why =
    signal.reason instanceof Halt
      ? { reasons: [signal.reason.message] }
      : { reasons: ["It was interrupted."], interrupted: true };
  journal.record({ type: "run.paused", next: "slipway resume", ...why });
}

/** What a step's failure means for the run. */
function setback(step: Step, error: unknown): Happening[] {
  const [key, reason] = [keyOf(step), messageOf(error)];
  const cut: Happening = { type: "step.ended", key, cut: true };
  if (step.kind === "baseline") throw error;
  if (error instanceof HandedBack) return [cut];
  if (error instanceof UsageError || error instanceof SetupError) return [{ type: "run.held", reason }, cut];
  if (!(error instanceof ProviderError)) return [{ type: "step.failed", key, reason, passing: true }];
  if (error.kind === "account") return [{ type: "run.held", reason }, cut];
  if (error.kind === "throttled") {
    return [{ type: "throttled", until: error.retryAt ?? Date.now() + DEFAULT_WAIT_MS, reason }, cut];
  }
  return [{ type: "step.failed", key, reason, passing: error.kind === "stalled" || error.kind === "crashed" }];
}
