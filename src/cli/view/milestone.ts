// What stays in the scrollback above the live view.
import type { Event } from "../../core/events.ts";
import type { RunState } from "../../core/state.ts";
import { clip } from "../../core/text.ts";
import { describeEvent } from "../../report/describe.ts";
import { clockTime } from "../../report/time.ts";
import { cut, hang, type Line, type Span, widthOf } from "./line.ts";

const LONGEST_CAUSE = 160;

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
  const isAsked = event.type === "task.parked" && state.limits.answers === "person";
  const text = PASSING.has(event.type) || isAsked ? undefined : describeEvent(event, state);
  if (!text) return [];
  const [first = "", ...rest] = text.split("\n");
  const lead: Line = [["dim", clockTime(event.at)], " ", markOf(event, state), " "];
  const indent = [" ".repeat(widthOf(lead))];
  if (event.type === "task.returned") {
    // The whole report is written for the developer.
    const [cause = "", detail] = event.report.split("\n").filter((line) => line.trim());
    const fate = state.byStatus.failed.has(event.task) ? "has failed" : "was sent back";
    return [
      ...hang(lead, `${event.task} ${fate}: ${clip(cause, LONGEST_CAUSE)}`, columns),
      ...(detail ? [cut([...indent, ["dim", clip(detail, LONGEST_CAUSE)]], columns)] : []),
    ];
  }
  // A landing's second line is the forecast, which the board has too.
  const more = event.type === "batch.landed" ? [] : rest;
  return [...hang(lead, first, columns), ...more.flatMap((line) => hang(indent, line.trim(), columns))];
}

function markOf(event: Event, state: RunState): Span {
  if (event.type === "task.returned" && state.byStatus.failed.has(event.task)) return BAD;
  if (event.type !== "review.finished") return MARKS[event.type] ?? ["dim", "·"];
  const isClean =
    event.findings.every(({ severity }) => severity === "low") &&
    event.criteria.every(({ result }) => result === "pass");
  return isClean ? GOOD : NOTICE;
}
