import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UsageError } from "../core/errors.ts";
import { type Event, JOURNAL_VERSION } from "../core/events.ts";
import { advance, fold } from "../core/fold.ts";
import { parseJson } from "../core/json.ts";
import type { RunState } from "../core/state.ts";

const NEWLINE = 0x0a;
/** Small enough for a chunk's text to die young, which the collector does not pay for. */
const CHUNK_BYTES = 1 << 16;
const TAIL_BYTES = 256;

export function journalPath(dir: string): string {
  return join(dir, "journal.jsonl");
}

export function lockPath(dir: string): string {
  return join(dir, "lock");
}

/** The journal's bytes just before `offset`, or before its end. */
export function readTail(dir: string, offset = statSync(journalPath(dir)).size): Buffer {
  const tail = Buffer.alloc(Math.min(TAIL_BYTES, offset));
  const fd = openSync(journalPath(dir), "r");
  try {
    readSync(fd, tail, 0, tail.length, offset - tail.length);
  } finally {
    closeSync(fd);
  }
  return tail;
}

export interface Position {
  offset: number;
  line: number;
}

/** Reads a run's journal, and on each later call only what has been added. It needs no lock. */
export class JournalReader {
  /** The end of the last whole event that was read. What follows it is a write that was torn, or is under way. */
  offset: number;
  line: number;
  readonly #path: string;

  constructor(dir: string, from: Position = { offset: 0, line: 0 }) {
    this.offset = from.offset;
    this.line = from.line;
    this.#path = journalPath(dir);
  }

  /** Read it to its end before calling again. Lines that do not match `wanted` are passed over, which is far quicker. */
  *read(wanted?: RegExp): Generator<Event> {
    const fd = openSync(this.#path, "r");
    try {
      let size = CHUNK_BYTES;
      for (;;) {
        const end = fstatSync(fd).size;
        const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(size, end - this.offset)));
        const bytes = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, this.offset));
        if (!bytes.includes(NEWLINE) && size >= end - this.offset) return;
        size = bytes.includes(NEWLINE) ? CHUNK_BYTES : size * 4;
        const whole = bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
        const lines = whole.toString().split("\n").slice(0, -1);
        for (let index = 0; index < lines.length; index += 1) {
          this.line += 1;
          if (wanted?.test(lines[index] as string) === false) continue;
          const event = parseJson<Event>(lines[index] as string);
          // An editor may have put a newline after a torn line.
          if (event === undefined && index === lines.length - 1 && this.offset + whole.length === end) {
            this.line -= 1;
            this.offset += whole.subarray(0, -1).lastIndexOf(NEWLINE) + 1;
            return;
          }
          yield this.#checked(event);
        }
        this.offset += whole.length;
      }
    } finally {
      closeSync(fd);
    }
  }

  /** The state after every whole event. Call it in place of the first `read`, with the state so far if there is one. */
  fold(state?: RunState): RunState {
    try {
      if (!state) return fold(this.read());
      for (const event of this.read()) advance(state, event);
      return state;
    } catch (error) {
      if (error instanceof UsageError) throw error;
      if (this.line > 0) throw this.#damaged(`line ${this.line} makes no sense (${messageOf(error)})`);
      if ((error as NodeJS.ErrnoException).code)
        throw new UsageError(
          `A journal cannot be read: ${messageOf(error)}`,
          "It has not been touched, and the work that landed is on the run's branch. Mend its permissions, then try again.",
        );
      throw this.#damaged("it holds no whole event, though the run had begun");
    }
  }

  #checked(event: Event | undefined): Event {
    if (typeof event?.type !== "string" || (this.line === 1) !== (event.type === "run.started")) {
      throw this.#damaged(`line ${this.line} is not an event`);
    }
    if (event.type === "run.started" && event.version > JOURNAL_VERSION) {
      throw new UsageError(
        `${this.#path} was written by a newer Slipway (format ${event.version}; this one reads ${JOURNAL_VERSION}).`,
        "It has not been touched. Upgrade Slipway to open it.",
      );
    }
    return event;
  }

  #damaged(how: string): UsageError {
    return new UsageError(
      `${this.#path} is damaged: ${how}.`,
      "It has not been touched, and the work that landed is on the run's branch. " +
        "Mend the file, move its folder away, or start another run with --new.",
    );
  }
}
