// What the agents and the engine did, line by line.
import type { Event } from "../core/events.ts";
import type { RunState } from "../core/state.ts";
import { roleOf, taskOf } from "../core/steps.ts";
import { clip } from "../core/text.ts";
import { describeEvent } from "../report/describe.ts";

export interface LogLine {
  number: number;
  at: number;
  /** Absent for the engine's own lines. */
  role?: string;
  task?: string;
  text: string;
}

export interface LogQuery {
  task?: string;
  /** `engine` for the engine's own lines. */
  role?: string;
  text?: string;
  /** Only lines with a lower number. */
  before?: number;
}

export interface LogPage {
  /** The newest first. */
  lines: LogLine[];
  more: boolean;
}

const LONGEST_LINE = 2_000;

export class Log {
  readonly #lines: LogLine[] = [];

  /** `state` has taken the event in already. */
  take(event: Event, state: RunState): void {
    const text = event.type === "activity" ? event.text : describeEvent(event, state);
    if (!text) return;
    const agent = event.type === "activity" ? state.running.get(event.key)?.step : undefined;
    const step = event.type === "step.started" ? event.step : agent;
    const own = "task" in event && typeof event.task === "string" ? event.task : undefined;
    this.#lines.push({
      number: this.#lines.length,
      at: event.at,
      role: agent && roleOf(agent),
      task: own ?? (step && taskOf(step)),
      text: clip(text, LONGEST_LINE),
    });
  }

  page({ task, role, text, before }: LogQuery, size: number): LogPage {
    const wanted = text?.toLowerCase();
    const lines: LogLine[] = [];
    for (let index = Math.min(before ?? Number.POSITIVE_INFINITY, this.#lines.length) - 1; index >= 0; index -= 1) {
      const line = this.#lines[index] as LogLine;
      if ((task && line.task !== task) || (role && (line.role ?? "engine") !== role)) continue;
      if (wanted && line.task !== text && !line.text.toLowerCase().includes(wanted)) continue;
      if (lines.length === size) return { lines, more: true };
      lines.push(line);
    }
    return { lines, more: false };
  }
}
