// Runtimes that are started before their session is known, so that a session does not wait for its process.
import type { Options } from "@anthropic-ai/claude-agent-sdk";
import { type Spare, startSpare } from "./runtime.ts";

interface Parked {
  spare: Spare;
  role: string;
  /** Of the options that it was started with, which no session can change. */
  key: string;
  until: AbortSignal;
}

/** One may have been killed. A managed setting, though, can make the runtime refuse every session. */
const MOST_FAILURES = 3;

export class Spares {
  readonly #parked = new Set<Parked>();
  readonly #folder: string;
  #failures = 0;

  /** They wait in `folder`, which holds nothing of a project's. */
  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Starts those that are missing, in place of any that an earlier guess at the same role left. */
  keep(wanted: Array<{ role: string; options: Options }>, until: AbortSignal): void {
    if (this.#failures >= MOST_FAILURES || until.aborted) return;
    const missing = wanted.map((entry) => ({ ...entry, key: JSON.stringify(entry.options) }));
    const keys = new Set(missing.map(({ key }) => key));
    for (const parked of [...this.#parked].filter((other) => other.until === until)) {
      const index = missing.findIndex(({ key }) => key === parked.key);
      if (index >= 0) missing.splice(index, 1);
      else if (!keys.has(parked.key) && wanted.some(({ role }) => role === parked.role)) this.#drop(parked);
    }
    for (const { role, options, key } of missing) {
      this.#parked.add({ spare: startSpare({ ...options, cwd: this.#folder }), role, key, until });
    }
    until.addEventListener("abort", this.#dropEnded);
  }

  take(options: Options): Spare | undefined {
    const key = JSON.stringify(options);
    const parked = [...this.#parked].find((other) => other.key === key);
    if (parked) this.#parked.delete(parked);
    return parked?.spare;
  }

  /** One could not take its session, so the others are not to be trusted either. */
  failed(): void {
    this.#failures += 1;
    for (const parked of this.#parked) this.#drop(parked);
  }

  readonly #dropEnded = (): void => {
    for (const parked of this.#parked) if (parked.until.aborted) this.#drop(parked);
  };

  #drop(parked: Parked): void {
    this.#parked.delete(parked);
    void parked.spare.stop();
  }
}
