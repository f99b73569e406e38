// How often a service is asked, and how long it is waited for.
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../../core/errors.ts";
import { positive } from "../values.ts";
import { Unavailable } from "./types.ts";

export const REQUEST_MS = 20_000;
const LONGEST_BACKOFF_MS = 5 * 60_000;

export function pollMs(): number {
  return (positive(process.env.SLIPWAY_POLL_SECONDS) ?? 30) * 1000;
}

/** How long to wait after so many failures in a row. */
export function backoffMs(error: unknown, failures: number): number {
  const told = error instanceof Unavailable && error.retryAt ? error.retryAt - Date.now() : 0;
  return Math.max(told, Math.min(Math.min(1000, pollMs()) * 2 ** (failures - 1), LONGEST_BACKOFF_MS));
}

/** Tries again while the service is unavailable, for up to `limitMs`. `work` must be safe to repeat. */
export async function patiently<Result>(
  work: () => Promise<Result>,
  signal?: AbortSignal,
  limitMs: number = pollMs() / 2,
): Promise<Result> {
  const until = Date.now() + limitMs;
  for (let failures = 1; ; failures += 1) {
    try {
      return await work();
    } catch (error) {
      const wait = backoffMs(error, failures);
      if (!(error instanceof Unavailable) || Date.now() + wait > until) throw error;
      await sleep(wait, undefined, { signal });
    }
  }
}

/** For what cannot go on without an answer. */
export async function orGiveUp<Result>(
  work: () => Promise<Result>,
  signal?: AbortSignal,
  limitMs?: number,
): Promise<Result> {
  try {
    return await patiently(work, signal, limitMs);
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    const when = error.retryAt ? `after ${new Date(error.retryAt).toISOString()}` : "later";
    throw new UsageError(error.message, `Nothing is lost. Run the same command again ${when}.`);
  }
}
