import { statSync } from "node:fs";
import { UsageError } from "../core/errors.ts";
import type { Event } from "../core/events.ts";
import { advance, fold } from "../core/fold.ts";
import type { RunState } from "../core/state.ts";
import { JournalReader, journalPath } from "../store/journal-reader.ts";
import { runDir } from "../store/runs.ts";
import { asItStands } from "../workspace/standing.ts";
import { Log } from "./log.ts";
import { Timeline } from "./timeline.ts";

const LOOK_AT_GIT_MS = 2_000;

/** All that one pass over a journal gives. */
export class Reading {
  readonly state: RunState;
  readonly timeline = new Timeline();
  readonly log = new Log();
  /** The run's clock, and the dollars spent by then. */
  readonly spending: Array<[number, number]> = [];

  constructor(first: Event) {
    this.state = fold([first]);
    this.timeline.take(first, this.state);
  }

  take(event: Event): void {
    advance(this.state, event);
    this.timeline.take(event, this.state);
    this.log.take(event, this.state);
    if (event.type === "spent") this.spending.push([this.timeline.clock, this.state.spend.usd]);
  }
}

/** A run whose journal is read as it grows. It never writes. */
export class FollowedRun {
  readonly root: string;
  readonly name: string;
  readonly dir: string;
  /** Changes whenever the reading does. */
  version = "";
  #reader: JournalReader;
  #reading: Reading | undefined;
  #stamp = "";
  #file = "";
  /** Set while the reading holds a pause that is not in the journal, so that nothing may be added to it. */
  #recordedStatus: RunState["status"] | undefined;
  #lookedAt = 0;

  constructor(root: string, name: string) {
    this.root = root;
    this.name = name;
    this.dir = runDir(root, name);
    this.#reader = new JournalReader(this.dir);
  }

  async read(): Promise<Reading> {
    await this.#lookOutside(this.#catchUp());
    const reading = this.#catchUp();
    this.version = `${this.#stamp}-${reading.state.status}`;
    return reading;
  }

  /** A killed process, or a commit after the verdict, makes a pause that the journal does not hold. */
  async #lookOutside(reading: Reading): Promise<void> {
    const { state } = reading;
    const [stamp, status] = [this.#stamp, this.#recordedStatus ?? state.status];
    if (status === "running" ? this.#recordedStatus : Date.now() - this.#lookedAt < LOOK_AT_GIT_MS) return;
    this.#lookedAt = Date.now();
    // On a copy, since the journal may grow meanwhile.
    const seen = await asItStands(this.root, { ...state, status, running: new Map() });
    if (this.#catchUp() !== reading || this.#stamp !== stamp || seen.status === state.status) return;
    if (this.#recordedStatus) this.#reading = undefined;
    else reading.take({ type: "run.paused", reasons: seen.reasons, next: seen.next ?? "", at: state.updatedAt });
    this.#recordedStatus = status;
  }

  #catchUp(): Reading {
    const { ino, birthtimeMs, size, mtimeMs } = statSync(journalPath(this.dir));
    const [file, stamp] = [`${ino}-${birthtimeMs}`, `${size}-${mtimeMs}`];
    if (this.#reading && stamp === this.#stamp) return this.#reading;
    if (!this.#reading || this.#recordedStatus || file !== this.#file || size < this.#reader.offset) {
      this.#reader = new JournalReader(this.dir);
      this.#reading = undefined;
      this.#recordedStatus = undefined;
    }
    // Held aside, so that a read which throws half-way leaves nothing to be built on.
    let reading = this.#reading;
    this.#reading = undefined;
    for (const event of this.#reader.read()) {
      if (reading) reading.take(event);
      else reading = new Reading(event);
    }
    if (!reading) throw new UsageError(`${journalPath(this.dir)} holds no whole event.`);
    [this.#reading, this.#file, this.#stamp] = [reading, file, stamp];
    return reading;
  }
}
