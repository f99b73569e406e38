import { setTimeout } from "node:timers/promises";
import type { Happening } from "../core/events.ts";
import { clip } from "../core/text.ts";

const GAP_MS = 250;
const HAPPENINGS_IN_A_REPORT = 100;

/** Sends a step's happenings in order, a few together. */
export class Reporter {
  readonly #send: (happenings: Happening[]) => Promise<void>;
  readonly #failed = new AbortController();
  readonly #waiting: Happening[] = [];
  #sending: Promise<void> | undefined;
  #sent = 0;

  constructor(send: (happenings: Happening[]) => Promise<void>) {
    this.#send = send;
  }

  /** Aborts when a report cannot be sent: what cannot be recorded must not be spent. */
  get signal(): AbortSignal {
    return this.#failed.signal;
  }

  add(happening: Happening): void {
    this.#waiting.push(happening.type === "note" ? { ...happening, text: clip(happening.text, 2000) } : happening);
    this.#sending ??= this.#drain();
  }

  /** Rejects unless everything has been sent. */
  async finish(): Promise<void> {
    await this.#sending;
    this.signal.throwIfAborted();
  }

  async #drain(): Promise<void> {
    try {
      while (this.#waiting.length > 0) {
        // Temporal takes 10,000 signals for a workflow. With a gap that grows, that lasts 14 hours at the least.
        await setTimeout(this.#sent++ + GAP_MS);
        await this.#send(this.#waiting.splice(0, HAPPENINGS_IN_A_REPORT));
      }
      this.#sending = undefined;
    } catch (error) {
      this.#failed.abort(error);
    }
  }
}
