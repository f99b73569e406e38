// Keeps a run and its tracker in step during a sitting. Nothing that goes wrong here stops the run.
import { messageOf } from "../../core/errors.ts";
import type { Event } from "../../core/events.ts";
import type { Journal } from "../../store/journal.ts";
import { adapterFor, hasBacklog } from "./adapter.ts";
import { changesFor, firstLinks } from "./changes.ts";
import { owe, sendOwed } from "./owed.ts";
import { backoffMs, pollMs } from "./patience.ts";
import { type Adapter, Unavailable } from "./types.ts";

/** One poll in so many reads everything again. */
const WHOLE_EVERY = 20;
/** After these, a change that had to wait may fit. */
const MAKES_ROOM = new Set<Event["type"]>(["plan.approved", "batch.landed", "task.returned", "task.parked"]);
/** After these, the tracker has something to be told. */
const MOVES = new Set<Event["type"]>(["plan.shown", "session.opened", "review.finished", ...MAKES_ROOM]);
const INTERRUPTED_MS = 5000;

/** Undefined for a run with no backlog in a tracker. */
export function followTracker(root: string, journal: Journal, signal: AbortSignal): Follower | undefined {
  return hasBacklog(journal.state.source) ? new Follower(root, journal, signal) : undefined;
}

class Follower {
  readonly #root: string;
  readonly #journal: Journal;
  readonly #interrupt: AbortSignal;
  readonly #signal: AbortSignal;
  readonly #closing = new AbortController();
  #adapter: Adapter | undefined;
  /** Calls are made one after another. */
  #queue: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Number.POSITIVE_INFINITY;
  #limitedUntil = 0;
  #failures = 0;
  #polls = 0;
  /** The adapter's issues are whole: no call is under way, or has been cut short. */
  #isCurrent = false;

  constructor(root: string, journal: Journal, signal: AbortSignal) {
    this.#root = root;
    this.#journal = journal;
    this.#interrupt = signal;
    this.#signal = AbortSignal.any([signal, this.#closing.signal]);
    owe(journal);
    journal.listen(({ type }) => {
      // Not at once: the journal is still in the middle of its batch.
      if (MAKES_ROOM.has(type)) queueMicrotask(() => this.#catchUp());
      if (MOVES.has(type) && this.#failures === 0) this.#pollIn(pollMs() / 6);
    });
  }

  /** Takes in what people have changed, before the run begins and before it ends. */
  async look(): Promise<void> {
    await this.#attempt((adapter) => this.#pull(adapter, true));
    if (this.#failures === 0) this.#pollIn(0);
  }

  /** The last word of the sitting. What cannot be sent now is owed. */
  async close(): Promise<void> {
    const limit = new AbortController();
    const hurry = (): unknown => setTimeout(() => limit.abort(), INTERRUPTED_MS).unref();
    if (this.#interrupt.aborted) hurry();
    else this.#interrupt.addEventListener("abort", hurry, { once: true });
    this.#closing.abort();
    clearTimeout(this.#timer);
    await this.#queue;
    await sendOwed(this.#root, this.#journal, { signal: limit.signal, limitedUntil: this.#limitedUntil });
  }

  #pollIn(ms: number): void {
    if (this.#signal.aborted || Date.now() + ms >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = Date.now() + ms;
    this.#timer = setTimeout(async () => {
      this.#dueAt = Number.POSITIVE_INFINITY;
      await this.#attempt(async (adapter) => {
        await this.#pull(adapter, ++this.#polls % WHOLE_EVERY === 0);
        this.#isCurrent = false;
        await adapter.push?.();
        this.#isCurrent = true;
        if (this.#failures > 0) this.#journal.record({ type: "note", text: `${adapter.name} has caught up.` });
        this.#failures = 0;
        this.#takeIn();
      });
      this.#pollIn(this.#failures > 0 ? this.#backoff : pollMs());
    }, ms);
  }

  get #backoff(): number {
    return Math.max(this.#limitedUntil - Date.now(), backoffMs(undefined, this.#failures));
  }

  async #pull(adapter: Adapter, whole: boolean): Promise<void> {
    this.#isCurrent = false;
    await adapter.pull(whole);
    this.#isCurrent = true;
    this.#takeIn();
  }

  #takeIn(): void {
    const [journal, adapter] = [this.#journal, this.#adapter];
    if (!adapter || !this.#isCurrent || this.#signal.aborted || journal.state.status !== "running") return;
    for (const events of [
      () => adapter.recognise?.() ?? [],
      () => firstLinks(journal.state, adapter.issues),
      () => changesFor(journal.state, adapter.issues),
    ]) {
      const news = events();
      if (news.length > 0) journal.record(...news);
    }
  }

  #catchUp(): void {
    try {
      this.#takeIn();
    } catch (error) {
      this.#failed(error);
    }
  }

  #attempt(work: (adapter: Adapter) => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(async () => {
      if (this.#signal.aborted || Date.now() < this.#limitedUntil) return;
      try {
        this.#adapter ??= await adapterFor(this.#root, this.#journal, this.#signal);
        await work(this.#adapter);
      } catch (error) {
        this.#failed(error);
      }
    });
    return this.#queue;
  }

  #failed(error: unknown): void {
    if (this.#signal.aborted) return;
    this.#failures += 1;
    if (error instanceof Unavailable) this.#limitedUntil = error.retryAt ?? 0;
    this.#pollIn(this.#backoff);
    try {
      if (this.#failures === 1)
        this.#journal.record({
          type: "note",
          text: `${messageOf(error)} The run goes on, and the tracker will catch up.`,
        });
    } catch {
      // A journal that cannot be written ends the sitting by itself.
    }
  }
}
