import {
  closeSync,
  fdatasync,
  fdatasyncSync,
  ftruncateSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename } from "node:path";
import { messageOf, UsageError } from "../core/errors.ts";
import type { Event, EventOf, Happening } from "../core/events.ts";
import { advance, fold } from "../core/fold.ts";
import type { RunState } from "../core/state.ts";
import { JournalReader, journalPath, lockPath } from "./journal-reader.ts";
import { holderOf, type Lock, tryLockFile } from "./lock.ts";
import { isStateCacheDue, writeStateCache } from "./state-cache.ts";

export type Listener = (event: Event, state: RunState) => void;

export class RunBusyError extends UsageError {
  constructor(dir: string) {
    super(
      `Run ${basename(dir)} is already under way, in process ${holderOf(lockPath(dir))}.`,
      "Follow it with `slipway logs -f`, or end it with `slipway stop`.",
    );
  }
}

/** The one writer of a run's events, with the state that they fold to. */
export class Journal {
  readonly dir: string;
  readonly state: RunState;
  readonly #lock: Lock;
  readonly #fd: number;
  readonly #listeners = new Set<Listener>();
  #length: number;
  #lines: number;
  #cachedUpTo = 0;
  #failure: UsageError | undefined;
  #syncing: Promise<void> | undefined;

  private constructor(dir: string, lock: Lock) {
    const reader = new JournalReader(dir);
    this.dir = dir;
    this.state = reader.fold();
    this.#lock = lock;
    this.#length = reader.offset;
    this.#lines = reader.line;
    this.#fd = openSync(journalPath(dir), "a");
    ftruncateSync(this.#fd, this.#length);
  }

  /** `first` begins a new journal. */
  static async open(dir: string, first?: [EventOf<"run.started">, ...Event[]]): Promise<Journal> {
    const lock = await tryLockFile(lockPath(dir));
    if (!lock) throw new RunBusyError(dir);
    try {
      if (first) begin(dir, first);
      return new Journal(dir, lock);
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  /** All of them or none. Each is stored before a listener hears it, with the state just after it. */
  record(...happenings: Happening[]): void {
    const at = Date.now();
    const events = happenings.map((happening): Event => ({ ...happening, at }));
    const before = this.#length;
    this.#write(lines(events));
    this.#lines += events.length;
    const offset = this.#length;
    for (const [index, event] of events.entries()) {
      try {
        advance(this.state, event);
      } catch (error) {
        this.#takeBack(before);
        throw error;
      }
      // Before the listeners, which may record more.
      if (index === events.length - 1 && offset === this.#length) this.#cacheState();
      for (const listener of this.#listeners) listener(event, this.state);
    }
  }

  listen(listener: Listener): void {
    this.#listeners.add(listener);
  }

  async close(): Promise<void> {
    await this.#syncing;
    try {
      fdatasyncSync(this.#fd);
    } finally {
      closeSync(this.#fd);
      this.#lock.release();
    }
  }

  /** An event that cannot be folded would make the run unreadable for good, and may have changed half of the state. */
  #takeBack(length: number): void {
    ftruncateSync(this.#fd, length);
    const reader = new JournalReader(this.dir);
    const state = reader.fold();
    for (const key of Object.keys(this.state)) Reflect.deleteProperty(this.state, key);
    Object.assign(this.state, state);
    this.#length = reader.offset;
    this.#lines = reader.line;
  }

  #cacheState(): void {
    if (!isStateCacheDue(this.#cachedUpTo, this.#length)) return;
    this.#cachedUpTo = this.#length;
    writeStateCache(this.dir, { state: this.state, offset: this.#length, line: this.#lines });
  }

  #write(text: string): void {
    // A shorter event might still fit, and would leave a gap before it.
    if (this.#failure) throw this.#failure;
    try {
      writeFileSync(this.#fd, text);
    } catch (error) {
      // Half a line must not end up in the middle of the file.
      ftruncateSync(this.#fd, this.#length);
      this.#failure = unwritable(this.dir, error);
      throw this.#failure;
    }
    this.#length += Buffer.byteLength(text);
    // A write survives a kill at once. Only a power cut needs the disk, and nothing waits for that.
    this.#syncing ??= new Promise<unknown>((done) => fdatasync(this.#fd, done)).then(() => {
      this.#syncing = undefined;
    });
  }
}

/** All of them or none: a run with no work in it would pass for a finished one. */
function begin(dir: string, events: Event[]): void {
  const draft = `${journalPath(dir)}.new`;
  // A run that cannot be folded must not be stored.
  fold(structuredClone(events));
  try {
    writeFileSync(draft, lines(events), { flush: true });
    renameSync(draft, journalPath(dir));
  } catch (error) {
    rmSync(draft, { force: true });
    throw unwritable(dir, error);
  }
}

function unwritable(dir: string, error: unknown): UsageError {
  return new UsageError(
    `The journal in ${dir} cannot be written: ${messageOf(error)}.`,
    "All that came before is kept. Free some space, then run the same command again.",
  );
}

function lines(events: Event[]): string {
  return events.map((event) => `${JSON.stringify(event)}\n`).join("");
}
