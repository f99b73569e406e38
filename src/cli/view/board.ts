// A run at work, as lines that fit a window.
import { estimateUsd } from "../../core/estimate.ts";
import type { RunState } from "../../core/state.ts";
import { doneCount } from "../../core/task-index.ts";
import { count, dollars } from "../../core/text.ts";
import { timeLeftMs } from "../../core/time-left.ts";
import { elapsed, roughly } from "../../report/time.ts";
import { describeSpend } from "../../report/usage-text.ts";
import { cut, joined, type Line, spread, widthOf } from "./line.ts";
import { agentRows, attentionRows, type Frame, labelled, queueRow, reviewRow } from "./rows.ts";

const LEAST_FOR_LISTS = 4;

/** When the window is short, the gaps go first, then the longer list shrinks, then the rows for review and the queue go. */
export function board(state: RunState, frame: Frame): Line[] {
  const head = [titleRow(state, frame), progressRow(state, frame)];
  const [agents, attention] = [agentRows(state, frame), attentionRows(state, frame)];
  const stages = [queueRow(state, frame), reviewRow(state)].filter((row) => row !== undefined);
  const spare = frame.rows - head.length - 1 - Math.min(LEAST_FOR_LISTS, agents.length + attention.length);
  const foot = [...stages.slice(0, Math.max(0, spare)), spendRow(state)];
  const room = frame.rows - head.length - foot.length;
  const gap: Line[] = room >= agents.length + attention.length + 2 ? [[]] : [];
  const forAttention = Math.min(attention.length, Math.max(1, room - agents.length, room >> 1));
  const lines = [
    ...head,
    ...gap,
    ...atMost(agents, room - forAttention),
    ...(agents.length > 0 ? gap : []),
    ...atMost(attention, forAttention),
    ...foot,
  ];
  return lines.slice(0, Math.max(0, frame.rows)).map((line) => cut(line, frame.columns));
}

function atMost(rows: Line[], room: number): Line[] {
  if (rows.length <= room || room <= 1) return rows.slice(0, Math.max(0, room));
  return [...rows.slice(0, room - 1), [["dim", `    and ${rows.length - room + 1} more`]]];
}

function titleRow({ source, workedMs, updatedAt, unsandboxed }: RunState, { now, columns }: Frame): Line {
  const right = joined([
    unsandboxed && ["red", "no sandbox"],
    ["dim", elapsed(workedMs + Math.max(0, now - updatedAt))],
  ]);
  return spread(["  ", ["bold", source.title]], right, columns);
}

function progressRow(state: RunState, { now, columns }: Frame): Line {
  const { byStatus, tasks } = state;
  const done = doneCount(state);
  const left = timeLeftMs(state, now);
  const outlook = left === undefined ? done === tasks.size && "finishing" : `${roughly(left)} left`;
  const words =
    tasks.size > 0
      ? joined([`${done} of ${count(tasks.size, "task")}`, state.intakes.length > 0 ? "planning" : outlook])
      : [state.baseline && state.intakes.length > 0 ? "planning" : "starting"];
  // The bar keeps its length while the words beside it change.
  const width = Math.max(0, Math.min(Math.floor(columns / 2), columns - widthOf(words) - 4));
  const edge = (amount: number): number => Math.floor((width * amount) / Math.max(1, tasks.size));
  const underWay = byStatus.running.size + byStatus.submitted.size + byStatus.queued.size + byStatus.excepted.size;
  const [landed, started] = [edge(done), edge(done + underWay)];
  return [
    "  ",
    ["green", "━".repeat(landed)],
    ["cyan", "╍".repeat(started - landed)],
    ["dim", "─".repeat(width - started)],
    "  ",
    ...words,
  ];
}

function spendRow(state: RunState): Line {
  const { spend, limits, quote } = state;
  const [low, high] = estimateUsd(state);
  const range = dollars(low) === dollars(high) ? dollars(high) : `${dollars(low)} to ${dollars(high)}`;
  const passesCap = high > limits.budgetUsd;
  return labelled(
    ["dim", "Spend"],
    joined([
      `${describeSpend(spend)} of ${dollars(limits.budgetUsd)}${quote?.notional ? " (notional)" : ""}`,
      high > spend.usd &&
        spend.unpricedTokens === 0 && [
          passesCap ? "yellow" : "dim",
          `forecast ${range}${passesCap ? ", past the cap" : ""}`,
        ],
    ]),
  );
}
