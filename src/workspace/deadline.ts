export interface Deadline {
  /** Starts the count again, as when a silent stream speaks. */
  reset(): void;
  cancel(): void;
}

const TICK_MS = 1000;

/** Calls `expire` after this much time awake. It counts ticks, not the clock, so a sleep of any length costs one tick. */
export function deadline(ms: number, expire: () => void): Deadline {
  let timer: NodeJS.Timeout | undefined;
  let cancelled = false;
  const wait = (left: number): void => {
    timer = left > TICK_MS ? setTimeout(wait, TICK_MS, left - TICK_MS) : setTimeout(expire, left);
  };
  wait(ms);
  return {
    reset() {
      clearTimeout(timer);
      if (!cancelled) wait(ms);
    },
    cancel() {
      cancelled = true;
      clearTimeout(timer);
    },
  };
}
