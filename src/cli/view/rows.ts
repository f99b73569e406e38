// The board's rows for agents, the merge queue, reviews, and whatever holds the run up.
import { reviewedUpTo, unreviewed } from "../../core/review.ts";
import type { RunningStep, RunState } from "../../core/state.ts";
import { roleOf, type Step, taskOf } from "../../core/steps.ts";
import { tasksWith } from "../../core/task-index.ts";
import { clip, count, firstLine, some } from "../../core/text.ts";
import { describeStep } from "../../report/describe.ts";
import { clockTime, elapsed } from "../../report/time.ts";
import { cell, joined, type Line, type Span, spread, widthOf } from "./line.ts";

export interface Frame {
  now: number;
  columns: number;
  rows: number;
  /** The spinner's face. */
  mark: string;
  /** Leaves out the agents' activity. */
  quiet?: boolean;
}

const LABEL_WIDTH = 14;
const ROLE_WIDTH = "developer".length;
const LONGEST_REASON = 200;

const SUBJECTS: Partial<Record<Step["kind"], string>> = {
  specify: "spec",
  expand: "spec",
  "review-spec": "spec",
  review: "review",
};

export function labelled(label: Span, body: Line): Line {
  return ["  ", ...cell([label], LABEL_WIDTH), ...body];
}

/** Developers first, each kind in the order that they started. */
export function agentRows(state: RunState, { now, columns, mark, quiet }: Frame): Line[] {
  const builds = ({ step }: RunningStep): number => Number(step.kind === "develop");
  const agents = [...state.running.values()].filter(({ step }) => roleOf(step)).sort((a, b) => builds(b) - builds(a));
  const subject = (step: Step): string => taskOf(step) ?? SUBJECTS[step.kind] ?? "plan";
  const widest = (texts: string[], least: number): number =>
    Math.min(Math.floor(columns / 4), Math.max(least, ...texts.map((text) => widthOf([text]))));
  const subjectWidth = widest(
    agents.map(({ step }) => subject(step)),
    LABEL_WIDTH - 4,
  );
  const roleWidth = widest(
    agents.map(({ step }) => roleOf(step) ?? ""),
    ROLE_WIDTH,
  );
  return agents.map(({ step, since, activity, worker }) => {
    const tone = step.kind === "develop" ? "cyan" : "magenta";
    const doing = (!quiet && activity) || jobOf(state, step);
    return spread(
      [
        "  ",
        [tone, mark],
        " ",
        ...cell([["bold", subject(step)]], subjectWidth),
        "  ",
        ...cell([[tone, roleOf(step) ?? ""]], roleWidth),
        "  ",
        doing,
      ],
      [["dim", whereAndHowLong(worker, now - since)]],
      columns,
    );
  });
}

function whereAndHowLong(worker: RunningStep["worker"], ms: number): string {
  return worker === undefined
    ? elapsed(ms)
    : `${worker === null ? "no worker yet" : `on ${clip(worker, 24)}`}  ${elapsed(ms)}`;
}

function jobOf(state: RunState, step: Step): Span {
  if (step.kind === "review") return ["dim", `Reviewing ${count(step.to - step.from, "change")}`];
  const task = step.kind === "develop" ? state.tasks.get(step.task)?.task : undefined;
  return ["dim", clip(task ? firstLine(task.detail) : (describeStep(step) ?? ""), LONGEST_REASON)];
}

export function queueRow({ running, byStatus, tasks }: RunState, { now, columns }: Frame): Line | undefined {
  const current = running.get("baseline") ?? running.get("check") ?? running.get("seal") ?? running.get("merge");
  const step = current?.step;
  const inHand = step && "tasks" in step ? step.tasks : [];
  const waiting = Math.max(0, byStatus.submitted.size + byStatus.queued.size - inHand.length);
  const label: Span = ["dim", step?.kind === "baseline" || step?.kind === "seal" ? "Checks" : "Queue"];
  const behind = waiting > 0 && `${waiting} waiting`;
  if (!current) return tasks.size > 0 ? labelled(label, [behind || ["dim", "empty"]]) : undefined;
  const doings: Partial<Record<Step["kind"], string>> = {
    baseline: "taking the baseline: set-up, then the checks",
    check: `checking ${some(inHand, 3) || "the tip"}`,
    merge: `merging ${some(inHand, 3)}`,
    seal: "replaying the stories at the tip",
  };
  const body = joined([doings[current.step.kind], behind]);
  return spread(labelled(label, body), [["dim", whereAndHowLong(current.worker, now - current.since)]], columns);
}

export function reviewRow(state: RunState): Line | undefined {
  if (state.tasks.size === 0) return undefined;
  const all = unreviewed(state, 0).changes;
  const seen = all - unreviewed(state, reviewedUpTo(state)).changes;
  const open = state.unsettled.size;
  return labelled(
    ["dim", "Review"],
    joined([
      all > 0 ? `${seen} of ${count(all, "change")} reviewed` : ["dim", "nothing has landed yet"],
      open > 0 && ["yellow", `${count(open, "finding")} open`],
    ]),
  );
}

export function attentionRows(state: RunState, { now }: Frame): Line[] {
  const { throttle, held, running } = state;
  const row = (label: Span, text: string): Line => labelled(label, [clip(text, LONGEST_REASON)]);
  const rows: Line[] = [];
  if (throttle && throttle.until > now) {
    const wait = `until ${clockTime(throttle.until)}, in ${elapsed(throttle.until - now)}`;
    rows.push(labelled(["yellow", "Waiting"], joined([wait, ["dim", clip(throttle.reason, LONGEST_REASON)]])));
  }
  if (held) rows.push(row(["yellow", "Holding"], held));
  if (state.limits.answers === "person") {
    if (running.has("ask")) rows.push(row(["yellow", "Needs you"], "to answer the spec's questions"));
    if (running.has("ask-brief")) rows.push(row(["yellow", "Needs you"], "to approve the brief"));
    if (running.has("approve")) rows.push(row(["yellow", "Needs you"], "to approve the plan"));
  }
  for (const { task, reason } of tasksWith(state, "parked"))
    rows.push(row(["yellow", "Needs you"], `${task.id}: ${reason}`));
  for (const { task, reason } of tasksWith(state, "failed")) rows.push(row(["red", "Failed"], `${task.id}: ${reason}`));
  return rows;
}
