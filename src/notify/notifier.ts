import { messageOf } from "../core/errors.ts";
import type { RunState } from "../core/state.ts";
import type { Config } from "../store/config/types.ts";
import type { Journal } from "../store/journal.ts";
import { abortAfter } from "../workspace/signals.ts";
import { channelsOf } from "./channels.ts";
import { type Notice, notice, noticeOf } from "./notice.ts";

const PATIENCE_MS = 10_000;
/** An interrupted run must be gone within five seconds. */
const HURRY_MS = 1_500;

export interface Notifier {
  /** The sitting ends with this error, which is in no event. */
  fail(error: unknown): void;
  /** Waits for what is on its way. It never rejects. */
  flush(): Promise<void>;
}

/** Tells a person when the run ends, pauses or needs them. Attach it before the sitting starts. */
export function notifyOn(journal: Journal, settings: Config["notify"], project: string): Notifier {
  const { state } = journal;
  const channels = channelsOf(settings);
  const standing = ({ status, reasons, stepsStarted }: RunState): string =>
    JSON.stringify([status, reasons, stepsStarted]);
  const [before, stepsBefore] = [standing(state), state.stepsStarted];
  const underWay: Promise<unknown>[] = [];
  const late = new AbortController();

  const send = (what: Notice): void => {
    const signal = abortAfter(PATIENCE_MS, late.signal);
    for (const [name, channel] of channels) {
      const sent = channel({ ...what, project, run: state.charter.run }, signal).catch((error) => {
        const reason = signal.aborted ? "it took too long" : messageOf(error);
        journal.record({ type: "note", text: `The ${name} notification failed: ${reason}.` });
      });
      underWay.push(Promise.allSettled([sent]));
    }
  };

  journal.listen((event) => {
    const what = channels.size > 0 && noticeOf(event, state);
    // A run that only says again where it stands has no news.
    if (!what || standing(state) === before) return;
    send(what);
    if (event.type === "run.paused" && event.interrupted) setTimeout(() => late.abort(), HURRY_MS).unref();
  });
  return {
    fail(error) {
      // An error before any work is a slip in the command, and its author is there to read it.
      if (state.stepsStarted > stepsBefore) send(notice("failed", messageOf(error)));
    },
    async flush() {
      await Promise.all(underWay);
    },
  };
}
