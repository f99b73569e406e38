import { setTimeout } from "node:timers/promises";
import type { Event } from "../core/events.ts";
import { advance, fold } from "../core/fold.ts";
import type { RunState } from "../core/state.ts";
import { JournalReader } from "../store/journal-reader.ts";
import { isLive, runDir } from "../store/runs.ts";

const POLL_MS = 200;

export interface Following {
  /** Go on for as long as a process is at work on the run. */
  follow?: boolean;
  signal?: AbortSignal;
  /** `state` has taken the event in already. `isNew` is false for what was there at the start. */
  onEvent(event: Event, state: RunState, isNew: boolean): void;
}

/** Reads a run's journal from its first event, and gives the state at the end. */
export async function followRun(root: string, run: string, { follow, signal, onEvent }: Following): Promise<RunState> {
  const reader = new JournalReader(runDir(root, run));
  let state: RunState | undefined;
  for (let isNew = false; ; isNew = true) {
    // Asked before reading, so that a run's last events are never missed.
    const goesOn = follow && !signal?.aborted && (await isLive(root, run));
    for (const event of reader.read()) {
      if (state) advance(state, event);
      else state = fold([event]);
      onEvent(event, state, isNew);
    }
    if (!goesOn) return state as RunState;
    await setTimeout(POLL_MS);
  }
}
