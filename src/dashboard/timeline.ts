// When each step ran and in which lane, what waited, and which chain of steps set the pace.
import type { Event } from "../core/events.ts";
import type { RunState } from "../core/state.ts";
import { keyOf, roleOf, type Step, taskOf } from "../core/steps.ts";
import { some } from "../core/text.ts";

export type Work = "planning" | "building" | "checking" | "reviewing" | "waiting";

/** Times are on the run's own clock: milliseconds at work, which leaves the pauses out. */
export interface Span {
  track: string;
  work: Work;
  label: string;
  task?: string;
  start: number;
  /** Absent while it goes on. */
  end?: number;
  /** It failed, or its checks did. */
  failed?: boolean;
  /** The index of the step whose end let this one start. */
  after?: number;
}

export interface Pause {
  at: number;
  ms: number;
}

const WORK: Partial<Record<Step["kind"], Work>> = {
  develop: "building",
  baseline: "checking",
  merge: "checking",
  check: "checking",
  seal: "checking",
  review: "reviewing",
  accept: "reviewing",
  assign: "reviewing",
  ask: "waiting",
  approve: "waiting",
  "ask-task": "waiting",
  "ask-brief": "waiting",
};
const TRACKS = { planning: "Plan", building: "Lane", checking: "Checks", reviewing: "Review", waiting: "Wait: you" };
const WAITS: Record<string, (state: RunState, at: number) => boolean> = {
  "Wait: start": ({ ready }) => ready.length > 0,
  "Wait: checks": ({ byStatus, running }) => {
    const step = running.get("check")?.step;
    return byStatus.submitted.size + byStatus.queued.size > (step?.kind === "check" ? step.tasks.length : 0);
  },
  "Wait: API": ({ throttle }, at) => throttle !== undefined && throttle.until > at,
};
/** A shorter wait is only the engine passing work from one step to the next. */
const LEAST_WAIT_MS = 250;

export class Timeline {
  readonly spans: Span[] = [];
  readonly pauses: Pause[] = [];
  /** The run's clock at its last event. */
  clock = 0;
  #lastAt: number | undefined;
  #stoppedAt: number | undefined;
  #lastEnded: number | undefined;
  readonly #open = new Map<string, number>();
  readonly #waitingSince = new Map<string, number>();

  /** `state` has taken the event in already. */
  take(event: Event, state: RunState): void {
    if (event.type === "sitting.started") this.#resume(event.at);
    else if (this.#stoppedAt === undefined) this.clock += Math.max(0, event.at - (this.#lastAt ?? event.at));
    this.#lastAt = event.at;
    if (event.type === "activity" || event.type === "spent") return;

    if (event.type === "step.started") this.#start(event.step);
    if (event.type === "step.ended") this.#end(event.key);
    if (event.type === "step.failed") this.#end(event.key, true);
    if (["task.returned", "batch.split", "tip.failed"].includes(event.type)) this.#markRed();
    if (event.type === "run.paused" || event.type === "run.finished") this.#stop(event.at);
    for (const [track, holds] of Object.entries(WAITS))
      this.#wait(track, this.#stoppedAt === undefined && holds(state, event.at));
  }

  /** With the waits that still go on. */
  allSpans(): Span[] {
    return [...this.spans, ...[...this.#waitingSince].map(([track, start]) => waitSpan(track, start))];
  }

  /** Indexes, first to last. The engine decides again whenever a step ends, so that end is what the next waited for. */
  criticalPath(): number[] {
    const path: number[] = [];
    const newest = [...this.#open.values()].at(-1);
    for (let index = newest ?? this.#lastEnded; index !== undefined; index = this.spans[index]?.after) path.push(index);
    return path.reverse();
  }

  openSpan(key: string): Span | undefined {
    return this.spans[this.#open.get(key) ?? -1];
  }

  #start(step: Step): void {
    const work = WORK[step.kind] ?? "planning";
    const taken = new Set([...this.#open.values()].map((index) => this.spans[index]?.track));
    let number = 1;
    const track = step.kind === "review" ? step.role : step.kind === "merge" ? "Merges" : TRACKS[work];
    const name = (): string => (number === 1 && work !== "building" ? track : `${track} ${number}`);
    while (taken.has(name())) number += 1;
    const task = taskOf(step);
    const label = task ?? roleOf(step) ?? ((step.kind === "check" && some(step.tasks)) || step.kind);
    this.#open.set(keyOf(step), this.spans.length);
    this.spans.push({ track: name(), work, label, task, start: this.clock, after: this.#lastEnded });
  }

  #end(key: string, failed?: boolean): void {
    const span = this.openSpan(key);
    if (!span) return;
    span.end = this.clock;
    span.failed ||= failed;
    this.#lastEnded = this.#open.get(key);
    this.#open.delete(key);
  }

  #markRed(): void {
    const check = this.openSpan("check");
    if (check) check.failed = true;
  }

  #stop(at: number): void {
    for (const key of [...this.#open.keys()]) this.#end(key);
    this.#stoppedAt ??= at;
  }

  /** After a kill there is no event for the pause: it began with the last thing that was recorded. */
  #resume(at: number): void {
    this.#stop(this.#lastAt ?? at);
    if (this.spans.length > 0) this.pauses.push({ at: this.clock, ms: at - (this.#stoppedAt ?? at) });
    this.#stoppedAt = undefined;
  }

  #wait(track: string, holds: boolean): void {
    const since = this.#waitingSince.get(track);
    if (holds) this.#waitingSince.set(track, since ?? this.clock);
    if (holds || since === undefined) return;
    this.#waitingSince.delete(track);
    if (this.clock - since >= LEAST_WAIT_MS) this.spans.push({ ...waitSpan(track, since), end: this.clock });
  }
}

function waitSpan(track: string, start: number): Span {
  return { track, work: "waiting", label: "waiting", start };
}
