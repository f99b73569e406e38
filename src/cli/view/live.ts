import type { RunState } from "../../core/state.ts";
import { board } from "./board.ts";
import { drawFoot } from "./foot.ts";
import { paint } from "./line.ts";
import { columnsOf, hasColours } from "./terminal.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 200;

/** Draws the board by the clock and not by the event, so a flood of events costs nothing. */
export class LiveView {
  /** Rows that a prompt needs above the board. */
  reserved = 0;
  readonly #quiet: boolean;
  #state: RunState | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(quiet = false) {
    this.#quiet = quiet;
  }

  /** The state may go on changing in place. */
  follow(state: RunState): void {
    this.#state = state;
    if (this.#timer) return;
    this.#timer = setInterval(this.draw, FRAME_MS).unref();
    process.stderr.on("resize", this.draw);
    process.on("exit", this.stop);
  }

  readonly stop = (): void => {
    clearInterval(this.#timer);
    this.#timer = this.#state = undefined;
    process.stderr.off("resize", this.draw);
    process.off("exit", this.stop);
    drawFoot([]);
  };

  readonly draw = (): void => {
    const { stderr } = process;
    const now = Date.now();
    const frame = {
      now,
      columns: columnsOf(stderr),
      rows: (stderr.rows || 24) - 2 - this.reserved,
      mark: SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length),
      quiet: this.#quiet,
    };
    const coloured = hasColours(stderr);
    drawFoot(this.#state ? board(this.#state, frame).map((line) => paint(line, coloured)) : []);
  };
}
