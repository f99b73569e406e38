import type { Event } from "../core/events.ts";
import type { RunState } from "../core/state.ts";
import { describeEvent } from "../report/describe.ts";
import { clockTime } from "../report/time.ts";
import { tell } from "./output.ts";
import { LiveView } from "./view/live.ts";
import { milestone } from "./view/milestone.ts";
import { canRedraw, columnsOf, print } from "./view/terminal.ts";

/** The tallest prompt, with a few lines typed into it. */
const PROMPT_ROWS = 11;

/** The task or role in a step's key. A review's key ends with its cursor, which means nothing to a reader. */
function actorOf(key: string): string {
  return /^review:(.+):\d+$/.exec(key)?.[1] ?? key.replace(/^\w+:/, "");
}

/** An event as timestamped lines, or undefined when it is not worth one. */
export function logLine(event: Event, state: RunState, withActivity: boolean): string | undefined {
  const text =
    event.type === "activity" ? withActivity && `  ${actorOf(event.key)}: ${event.text}` : describeEvent(event, state);
  if (!text) return undefined;
  const time = clockTime(event.at);
  return `${time} ${text.replaceAll("\n", `\n${" ".repeat(time.length + 1)}`)}`;
}

/** Progress on standard error: milestones above a live view on a terminal, and else a plain log. */
export class Progress {
  readonly #quiet: boolean;
  readonly #view: LiveView | undefined;
  /** What waits to be printed while a prompt has the terminal. */
  #held: Array<() => void> | undefined;

  constructor(quiet: boolean) {
    this.#quiet = quiet;
    if (canRedraw(process.stderr)) this.#view = new LiveView(quiet);
  }

  /** Keeps the live view up for as long as the run is at work. */
  follow(state: RunState): void {
    if (state.status === "running") this.#view?.follow(state);
    else this.stop();
  }

  stop(): void {
    this.#view?.stop();
  }

  show(event: Event, state: RunState): void {
    this.follow(state);
    if (event.type === "run.finished" || event.type === "run.paused") return;
    if (this.#view) {
      const lines = milestone(event, state, columnsOf(process.stderr));
      if (lines.length > 0) this.#inTurn(() => print(process.stderr, lines));
    } else {
      const line = logLine(event, state, !this.#quiet && !this.#held);
      if (line) this.#inTurn(() => tell(line));
    }
  }

  /** The live view goes on below the prompt. */
  async during<Answer>(prompt: () => Promise<Answer>): Promise<Answer> {
    this.#held = [];
    if (this.#view) this.#view.reserved = PROMPT_ROWS;
    try {
      return await prompt();
    } finally {
      if (this.#view) this.#view.reserved = 0;
      for (const write of this.#held) write();
      this.#held = undefined;
    }
  }

  #inTurn(write: () => void): void {
    if (this.#held) this.#held.push(write);
    else write();
  }
}
