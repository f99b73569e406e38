import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../core/errors.ts";
import { type Event, JOURNAL_VERSION } from "../core/events.ts";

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
        const left = fstatSync(fd).size - this.offset;
        const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(size, left)));
        const bytes = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, this.offset));
        const whole = bytes.lastIndexOf(NEWLINE) + 1;
        if (whole === 0 && size >= left) return;
        size = whole === 0 ? size * 4 : CHUNK_BYTES;
        if (whole === 0) continue;
        for (const line of bytes.toString("utf8", 0, whole - 1).split("\n")) yield this.#parse(line);
        this.offset += whole;
      }
    } finally {
      closeSync(fd);
    }
  }

  #parse(line: string): Event {
    this.#line += 1;
    let event: Event | undefined;
    try {
      event = JSON.parse(line);
    } catch {}
    if (typeof event?.type !== "string" || (this.#line === 1) !== (event.type === "run.started")) {
      throw damaged(this.#path, `line ${this.#line} is not an event`);
    }
    if (event.type === "run.started" && event.version > JOURNAL_VERSION) {
      throw new UsageError(
        `${this.#path} was written by a newer Slipway (format ${event.version}; this one reads ${JOURNAL_VERSION}).`,
        "It has not been touched. Upgrade Slipway to open it.",
      );
    }
    return event;
  }
}

export function damaged(path: string, how: string): UsageError {
  return new UsageError(
    `${path} is damaged: ${how}.`,
    "It has not been touched, and the work that landed is on the run's branch. Mend the file, or start another run with --new.",
  );
}
