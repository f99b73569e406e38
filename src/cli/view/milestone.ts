// What stays in the scrollback above the live view.
import type { Event } from "../../core/events.ts";
import type { RunState } from "../../core/state.ts";
import { firstLine } from "../../core/text.ts";
import { describeEvent } from "../../report/describe.ts";
import { hang, type Line, type Span } from "./line.ts";
import { clockTime } from "./time.ts";

const GOOD: Span = ["green", "✓"];
const SETBACK: Span = ["yellow", "↺"];
const NOTICE: Span = ["yellow", "!"];
const BAD: Span = ["red", "✗"];

const MARKS: Partial<Record<Event["type"], Span>> = {
  "plan.approved": GOOD,
  "batch.landed": GOOD,
  "exceptions.accepted": GOOD,
  "run.sealed": GOOD,
  "task.returned": SETBACK,
  "queue.merged": SETBACK,
  "batch.split": SETBACK,
  "proofs.lapsed": SETBACK,
  "task.parked": ["yellow", "?"],
  "task.excepted": NOTICE,
  "run.held": NOTICE,
  throttled: NOTICE,
  "step.failed": BAD,
  "tip.failed": BAD,
};

/** The board shows these, or the summary will. */
const PASSING = new Set<Event["type"]>(["step.started", "task.submitted", "run.paused", "run.finished"]);

export function milestone(event: Event, state: RunState, columns: number): Line[] {
  const text = PASSING.has(event.type) ? undefined : describeEvent(event, state);
  if (!text) return [];
  // A landing's second line is the forecast, which the board has too.
  const body = event.type === "batch.landed" ? firstLine(text) : text;
  return hang([["dim", clockTime(event.at)], " ", markOf(event), " "], body, columns);
}

function markOf(event: Event): Span {
  if (event.type !== "review.finished") return MARKS[event.type] ?? ["dim", "·"];
  const isClean =
    event.findings.every(({ severity }) => severity === "low") &&
    event.criteria.every(({ result }) => result === "pass");
  return isClean ? GOOD : NOTICE;
}
