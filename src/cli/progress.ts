import type { Event } from "../core/events.ts";
import type { RunState } from "../core/state.ts";
import { describeEvent } from "../report/describe.ts";
import { tell } from "./output.ts";

/** An event as timestamped lines, or undefined when it is not worth one. */
export function logLine(event: Event, state: RunState, withActivity: boolean): string | undefined {
  const text =
    event.type === "activity"
      ? withActivity && `  ${event.key.replace(/^\w+:/, "")}: ${event.text}`
      : describeEvent(event, state);
  if (!text) return undefined;
  const time = new Date(event.at).toTimeString().slice(0, 8);
  return `${time} ${text.replaceAll("\n", `\n${" ".repeat(time.length + 1)}`)}`;
}

/** Plain progress on standard error. It is held back while a prompt has the terminal. */
export class Progress {
  readonly #quiet: boolean;
  #held: string[] | undefined;

  constructor(quiet: boolean) {
    this.#quiet = quiet;
  }

  show(event: Event, state: RunState): void {
    if (event.type === "run.finished" || event.type === "run.paused") return;
    const line = logLine(event, state, !this.#quiet && !this.#held);
    if (line && this.#held) this.#held.push(line);
    else if (line) tell(line);
  }

  async during<Answer>(prompt: () => Promise<Answer>): Promise<Answer> {
    this.#held = [];
    try {
      return await prompt();
    } finally {
      for (const line of this.#held) tell(line);
      this.#held = undefined;
    }
  }
}
