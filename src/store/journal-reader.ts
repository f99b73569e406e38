import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UsageError } from "../core/errors.ts";
import { type Event, JOURNAL_VERSION } from "../core/events.ts";
import { fold } from "../core/fold.ts";
import type { RunState } from "../core/state.ts";

const NEWLINE = 0x0a;
const CHUNK_BYTES = 1 << 20;

export function journalPath(dir: string): string {
  return join(dir, "journal.jsonl");
}

export function lockPath(dir: string): string {
  return join(dir, "lock");
}

/** Reads a run's journal, and on each later call only what has been added. It needs no lock. */
export class JournalReader {
  /** The end of the last whole event that was read. What follows it is a write that was torn, or is under way. */
  offset = 0;
  #line = 0;
  readonly #path: string;

  constructor(dir: string) {
    this.#path = journalPath(dir);
  }

  *read(): Generator<Event> {
    const fd = openSync(this.#path, "r");
    try {
      let size = CHUNK_BYTES;
      for (;;) {
        const end = fstatSync(fd).size;
        const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(size, end - this.offset)));
        const bytes = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, this.offset));
        if (!bytes.includes(NEWLINE) && size >= end - this.offset) return;
        size = bytes.includes(NEWLINE) ? CHUNK_BYTES : size * 4;
        for (let from = 0, to = bytes.indexOf(NEWLINE); to >= 0; from = to + 1, to = bytes.indexOf(NEWLINE, from)) {
          const next = this.offset + to + 1 - from;
          const event = parse(bytes.toString("utf8", from, to));
          // An editor may have put a newline after a torn line.
          if (event === undefined && next === end) return;
          this.offset = next;
          yield this.#checked(event);
        }
      }
    } finally {
      closeSync(fd);
    }
  }

  /** The state after every whole event. Call it in place of the first `read`. */
  fold(): RunState {
    try {
      return fold(this.read());
    } catch (error) {
      if (error instanceof UsageError) throw error;
      if (this.#line > 0) throw this.#damaged(`line ${this.#line} makes no sense (${messageOf(error)})`);
      if ((error as NodeJS.ErrnoException).code) throw new UsageError(`A journal cannot be read: ${messageOf(error)}`);
      throw this.#damaged("it holds no whole event, though the run had begun");
    }
  }

  #checked(event: Event | undefined): Event {
    this.#line += 1;
    if (typeof event?.type !== "string" || (this.#line === 1) !== (event.type === "run.started")) {
      throw this.#damaged(`line ${this.#line} is not an event`);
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

function parse(line: string): Event | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
