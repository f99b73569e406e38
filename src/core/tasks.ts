// A task's way from its developer to the merge queue, and back.
import { dropQueueFrom } from "./queue.ts";
import type { Handlers, RunState, TaskState } from "./state.ts";
import { isDone, setStatus, tasksWith } from "./task-index.ts";

/** Landings, after a task is sent back. */
const PROBATION = 3;
const SAME_DIAGNOSTIC_LIMIT = 3;

export const taskHandlers: Handlers = {
  "task.submitted"(state, { task: id, submission }) {
    const task = state.tasks.get(id);
    if (task?.status !== "running") return;
    Object.assign(task, { submission, feedback: undefined });
    // Its declarations still stand, but no reviewer has seen what they excuse in this version.
    task.accepted = task.accepted.map((exception) => ({ ...exception, covers: [] }));
    // A note that came while it worked must be read before the work lands.
    setStatus(state, task, task.toldUnread ? "waiting" : "submitted");
  },
  "task.parked"(state, { task: id, question }) {
    const task = withdraw(state, id);
    if (!task) return;
    Object.assign(task, { reason: question, feedback: undefined });
    setStatus(state, task, "parked");
  },
  "task.told"(state, { task: id, text }) {
    const task = state.tasks.get(id);
    if (!task || isDone(task)) return;
    task.told.push(task.status === "parked" ? `To "${task.reason}": ${text}` : text);
    task.toldUnread = true;
    if (task.status === "parked") reopen(state, task);
  },
  "task.returned"(state, { task: id, report, fingerprint }) {
    const task = withdraw(state, id);
    if (!task) return;
    state.probation = PROBATION;
    task.attempts += 1;
    task.repeats = task.fingerprint === fingerprint ? task.repeats + 1 : 1;
    Object.assign(task, { fingerprint, feedback: report });
    // A session that makes one mistake twice will make it a third time.
    if (task.repeats > 1) task.session = undefined;
    const stuck = task.repeats >= SAME_DIAGNOSTIC_LIMIT;
    if (!stuck && task.attempts < state.limits.maxAttempts) return setStatus(state, task, "waiting");
    const how = stuck ? `It failed ${task.repeats} times in the same way` : `It used all ${task.attempts} attempts`;
    task.reason = `${how}. ${report}`;
    setStatus(state, task, "failed");
  },
  "task.excepted"(state, { task: id, exceptions }) {
    const task = withdraw(state, id);
    if (!task) return;
    task.exceptions = exceptions;
    setStatus(state, task, "excepted");
  },
  "exceptions.accepted"(state, { task: id }) {
    const task = state.tasks.get(id);
    if (task?.status !== "excepted") return;
    task.accepted.push(...task.exceptions);
    setStatus(state, task, "submitted");
  },
  "task.skipped"(state, { task: id }) {
    const task = state.tasks.get(id);
    if (!task || !canSkip(task)) return;
    setStatus(state, task, "skipped");
    // What its fellow tasks built of a shared criterion will come to QA by no other way.
    for (const criterion of task.task.covers) state.recheck.add(criterion);
  },
  "retry.ordered"(state, { task: id }) {
    for (const task of tasksWith(state, "failed")) {
      if (id !== undefined && id !== task.task.id) continue;
      Object.assign(task, { attempts: 0, conflicts: 0, repeats: 0, fingerprint: undefined, session: undefined });
      reopen(state, task);
    }
    if (id !== undefined) return;
    state.failures.clear();
    // A role's own cap is fixed for the run, so a person's word gives it a fresh allowance.
    for (const [role, usd] of state.spend.byRole) {
      if (usd >= (state.charter.roles[role]?.maxBudgetUsd ?? Number.POSITIVE_INFINITY)) state.spend.byRole.delete(role);
    }
    for (const finding of state.findings.values()) if (finding.status === "open") finding.rounds = 0;
    for (const criterion of state.criteria.values()) {
      if (criterion.report?.result === "unverified") state.recheck.add(criterion.criterion.id);
    }
  },
};

/** Its developer has a turn still to come. */
export function canHear({ status }: TaskState): boolean {
  return ["waiting", "running", "parked", "failed"].includes(status);
}

/** The fix for a finding cannot be skipped: that would waive it. */
export function canSkip(task: TaskState): boolean {
  return task.findings.length === 0 && canHear(task);
}

function reopen(state: RunState, task: TaskState): void {
  task.reason = undefined;
  setStatus(state, task, "waiting");
}

/** Takes a task that is under way out of the merge queue, if it is there. */
function withdraw(state: RunState, id: string): TaskState | undefined {
  const task = state.tasks.get(id);
  if (!task || !["running", "submitted", "queued", "excepted"].includes(task.status)) return undefined;
  if (task.status === "queued")
    dropQueueFrom(
      state,
      state.queue.findIndex((entry) => entry.task === id),
    );
  task.conflictPaths = [];
  return task;
}
