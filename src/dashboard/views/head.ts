// Where a run stands, and what it needs from a person.
import { briefErrand, briefIsWaiting, REFINE } from "../../core/brief.ts";
import { draftOf } from "../../core/draft.ts";
import { estimateUsd } from "../../core/estimate.ts";
import type { Label } from "../../core/gate.ts";
import { branchOf, type RunState, type TaskStatus } from "../../core/state.ts";
import { doneCount, tasksWith } from "../../core/task-index.ts";
import type { Quote } from "../../core/usage.ts";
import type { Plan, Question } from "../../core/work.ts";
import { labelCounts } from "../../report/release.ts";
import { fits } from "./fits.ts";

export interface RunCard extends Pick<RunState, "status" | "ended" | "updatedAt"> {
  run: string;
  title: string;
  tasks: Record<TaskStatus, number>;
  done: number;
  total: number;
  spend: { usd: number; unpricedTokens: number };
  budgetUsd: number;
  needsPerson: boolean;
}

export interface RunHead extends RunCard {
  /** A run of errands has none. */
  branch?: string;
  target?: string;
  reasons: string[];
  quote?: Quote;
  estimateUsd: [number, number];
  unpricedCap: number;
  labels: Record<Label, number>;
  openFindings: number;
  /** Those that have been at work. */
  roles: string[];
  /** Time at work, as of `updatedAt`. */
  clock: number;
  throttle?: { until: number; reason: string };
  questions: Question[];
  parked: Array<{ task: string; question: string }>;
  /** The plan that waits for approval. */
  plan?: Plan;
  /** The brief that waits for approval, as it was written. */
  brief?: { file: string; text: string };
  can: Record<"revise" | "retry" | "close", boolean>;
}

export function cardOf(state: RunState): RunCard {
  const { charter, source, status, ended, updatedAt, byStatus, spend, limits } = state;
  const counts = Object.entries(byStatus).map(([name, ids]) => [name, ids.size]);
  return {
    run: charter.run,
    title: source.title,
    status,
    ended,
    updatedAt,
    tasks: Object.fromEntries(counts),
    done: doneCount(state),
    total: state.tasks.size,
    spend: { usd: spend.usd, unpricedTokens: spend.unpricedTokens },
    budgetUsd: limits.budgetUsd,
    needsPerson: !ended && (awaitsWord(state) || byStatus.parked.size > 0),
  };
}

export function headOf(state: RunState, clock: number): RunHead {
  const { charter, reasons, quote, throttle, intakes, limits, status, next, history, errands } = state;
  return {
    ...cardOf(state),
    branch: charter.errandsOnly ? undefined : branchOf(charter.run),
    target: charter.target,
    reasons,
    quote,
    estimateUsd: estimateUsd(state),
    unpricedCap: limits.unpricedTokens,
    labels: labelCounts(state),
    openFindings: state.unsettled.size,
    roles: [...state.spend.byRole.keys()],
    clock,
    throttle: throttle && { until: throttle.until, reason: throttle.reason },
    questions: openQuestions(state),
    parked: tasksWith(state, "parked").map(({ task, reason = "" }) => ({ task: task.id, question: reason })),
    plan: intakes[0] && planWaits(state) ? draftOf(state, intakes[0]) : undefined,
    brief: briefWaits(state)
      ? { file: briefErrand(state).file, text: errands.get(REFINE)?.result?.text ?? "" }
      : undefined,
    can: {
      revise: fits(state, { kind: "revise", text: "…" }),
      retry: status === "rejected" || status === "failed" || (status === "paused" && /--retry\b/.test(next ?? "")),
      close: status === "approved" || (status !== "running" && history.length > 0),
    },
  };
}

/** For something that `--yes` would have settled. */
export function awaitsWord(state: RunState): boolean {
  return openQuestions(state).length > 0 || planWaits(state) || briefWaits(state);
}

function briefWaits(state: RunState): boolean {
  return briefIsWaiting(state) && !takesDefaults(state);
}

function openQuestions(state: RunState): Question[] {
  return takesDefaults(state) ? [] : (state.intakes[0]?.questions ?? []);
}

function planWaits(state: RunState): boolean {
  const [intake] = state.intakes;
  return intake?.shown === true && !intake.approved && !takesDefaults(state);
}

function takesDefaults({ status, limits }: RunState): boolean {
  return status === "running" && limits.answers === "defaults";
}
