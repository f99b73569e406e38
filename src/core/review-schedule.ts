// When each reviewer reads what.

import { sawFix, unsettledFindings } from "./findings.ts";
import { unique } from "./lists.ts";
import { commitAt, cursorOf, requiredReviewers, unreviewed } from "./review.ts";
import { queueIsTrusted } from "./schedule.ts";
import type { CriterionState, RunState } from "./state.ts";
import type { ReviewRange, StepOf } from "./steps.ts";

/** What one QA session can verify with care. */
const MAX_CRITERIA = 40;

/** `idle`: no developer is at work or can start, so whatever has not been read is read now. */
export function reviewSteps(state: RunState, idle: boolean): Array<StepOf<"review">> {
  if (state.green !== state.tip) return [];
  // The last review can run beside the last checks, when those have been passing.
  const last = idle && (state.queue.length === 0 || queueIsTrusted(state));
  const end = state.history.length + (last ? state.queue.length : 0);
  const running = [...state.running.values()].flatMap(({ step }) => (step.kind === "review" ? [step] : []));
  const steps = requiredReviewers(state).flatMap((role) => {
    const underWay = [...running, ...state.earlyReviews].filter((review) => review.role === role);
    if (underWay.length > 0 && !last) return [];
    const [from, limit] = firstGap(state, role, underWay, end);
    const { changes, lines } = unreviewed(state, from);
    const batchIsFull = changes >= state.limits.batchTasks || lines >= state.limits.batchLines;
    const due = batchIsFull || limit < end || (last && (changes > 0 || limit > state.history.length));
    return due && from < limit ? [reviewOf(state, role, from, pieceEnd(state, from, limit))] : [];
  });
  const quiet = last && state.queue.length === 0 && steps.length === 0 && running.length === 0;
  return quiet ? recheckSteps(state) : steps;
}

function firstGap(state: RunState, role: string, underWay: ReviewRange[], end: number): [number, number] {
  const cursor = cursorOf(state, role);
  const taken = [...cursor.ahead, ...underWay.map(({ from, to }) => [from, to] as const)].sort(([a], [b]) => a - b);
  let position = cursor.at;
  for (const [from, to] of taken) {
    if (from > position) return [position, Math.min(from, end)];
    position = Math.max(position, to);
  }
  return [position, end];
}

/** A backlog of landings is read in pieces of at most two batches. */
function pieceEnd(state: RunState, from: number, limit: number): number {
  const { batchTasks, batchLines } = state.limits;
  let [to, lines, criteria] = [from, 0, 0];
  while (to < limit && to - from < 2 * batchTasks && lines < 2 * batchLines && criteria < MAX_CRITERIA) {
    const change = changeAt(state, to++);
    lines += change?.lines ?? 0;
    criteria += state.tasks.get(change?.task ?? "")?.task.covers.length ?? 0;
  }
  return to;
}

function reviewOf(state: RunState, role: string, from: number, to: number): StepOf<"review"> {
  const tasks = tasksBetween(state, from, to);
  const covered = role === "qa" ? tasks.flatMap((id) => state.tasks.get(id)?.task.covers ?? []) : [];
  const criteria = unique(covered).filter((id) => isBuilt(state, state.criteria.get(id), to));
  const findings = unsettledFindings(state)
    .filter((finding) => finding.role === role)
    .filter((finding) => sawFix(state, finding, to) || tasks.includes(finding.fixTask ?? ""))
    .map(({ id }) => id);
  const [base, commit] = [commitAt(state, from), commitAt(state, to)] as [string, string];
  return { kind: "review", role, from, to, base, commit, criteria, findings };
}

function recheckSteps(state: RunState): Array<StepOf<"review">> {
  const end = state.history.length;
  const criteria = [...state.recheck].filter((id) => isBuilt(state, state.criteria.get(id), end));
  if (criteria.length === 0) return [];
  return [{ ...reviewOf(state, "qa", end, end), criteria: criteria.slice(0, MAX_CRITERIA) }];
}

export function tasksBetween(state: RunState, from: number, to: number): string[] {
  return Array.from({ length: to - from }, (_, offset) => changeAt(state, from + offset)?.task ?? []).flat();
}

function changeAt({ history, queue }: RunState, index: number): { task?: string; lines: number } | undefined {
  return history[index] ?? queue[index - history.length];
}

/** Every task that covers it is among the first `to` landings. */
function isBuilt(state: RunState, criterion: CriterionState | undefined, to: number): boolean {
  if (state.charter.verifies) return true;
  const tasks = (criterion?.tasks ?? []).flatMap((id) => state.tasks.get(id) ?? []);
  const built = tasks.filter(({ status }) => status !== "skipped" && status !== "imported");
  return (
    built.length > 0 &&
    built.every(({ task, landing, status }) => {
      if (status !== "queued") return landing !== undefined && landing < to;
      return state.history.length + state.queue.findIndex((entry) => entry.task === task.id) < to;
    })
  );
}
