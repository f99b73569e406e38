// Keeps the indexes over tasks in step with their statuses.
import { unique } from "./lists.ts";
import type { RunState, TaskState, TaskStatus } from "./state.ts";
import type { Criterion, Task } from "./work.ts";

export function emptyStatusIndex(): RunState["byStatus"] {
  return {
    waiting: new Set(),
    running: new Set(),
    submitted: new Set(),
    queued: new Set(),
    excepted: new Set(),
    parked: new Set(),
    failed: new Set(),
    landed: new Set(),
    imported: new Set(),
    skipped: new Set(),
  };
}

/** What depends on it may go on. */
export function isDone({ status }: TaskState): boolean {
  return status === "landed" || status === "imported" || status === "skipped";
}

export function tasksWith(state: RunState, status: TaskStatus): TaskState[] {
  return [...state.byStatus[status]].flatMap((id) => state.tasks.get(id) ?? []);
}

export function doneCount({ byStatus }: RunState): number {
  return byStatus.landed.size + byStatus.imported.size + byStatus.skipped.size;
}

export function newTaskState(task: Task, order: number): TaskState {
  return {
    task,
    status: task.imported ? "imported" : task.failed ? "failed" : "waiting",
    reason: task.failed ? "Its source marks it as failed." : undefined,
    order,
    chain: 1,
    unmet: 0,
    dependents: [],
    attempts: task.attempts ?? 0,
    conflicts: 0,
    conflictPaths: [],
    repeats: 0,
    told: [],
    toldUnread: false,
    exceptions: [],
    accepted: [],
    findings: [],
    costUsd: 0,
    unpricedTokens: 0,
  };
}

/** Positive when `a` should start before `b`: fixes, then the longest chain, then urgency, then the plan's order. */
export function precedence(a: TaskState, b: TaskState): number {
  const urgency = ({ task }: TaskState): number => task.priority ?? Number.MAX_SAFE_INTEGER;
  return (
    Number(a.task.kind === "fix") - Number(b.task.kind === "fix") ||
    (a.byUrgency && b.byUrgency ? urgency(b) - urgency(a) : 0) ||
    a.chain - b.chain ||
    urgency(b) - urgency(a) ||
    b.order - a.order
  );
}

export function setStatus(state: RunState, task: TaskState, status: TaskStatus): void {
  const wasDone = isDone(task);
  if (isReady(task)) state.ready.splice(placeInReady(state, task), 1);
  state.byStatus[task.status].delete(task.task.id);
  task.status = status;
  enter(state, task);
  if (wasDone || !isDone(task)) return;
  for (const id of task.dependents) {
    const dependent = state.tasks.get(id) as TaskState;
    dependent.unmet -= 1;
    if (isReady(dependent)) state.ready.splice(placeInReady(state, dependent), 0, dependent);
  }
}

/** For a task that depends on none, and on which none depends. */
export function addLooseTask(state: RunState, task: TaskState): void {
  state.tasks.set(task.task.id, task);
  for (const id of task.task.covers) state.criteria.get(id)?.tasks.push(task.task.id);
  enter(state, task);
}

/** After the plan has changed. */
export function reindex(state: RunState): void {
  const tasks = [...state.tasks.values()];
  state.byStatus = emptyStatusIndex();
  for (const criterion of state.criteria.values()) criterion.tasks = [];
  for (const [order, task] of tasks.entries()) Object.assign(task, { order, chain: 1, unmet: 0, dependents: [] });
  for (const task of tasks) {
    task.byUrgency = state.source.tracker !== undefined && task.task.kind !== "fix";
    state.byStatus[task.status].add(task.task.id);
    for (const id of task.task.covers) state.criteria.get(id)?.tasks.push(task.task.id);
    for (const dependency of dependenciesOf(state, task)) {
      dependency.dependents.push(task.task.id);
      if (!isDone(dependency)) task.unmet += 1;
    }
  }
  measureChains(state, tasks);
  state.ready = tasks.filter(isReady).sort(precedence);
  state.foundations = tasks.filter(({ task }) => task.kind === "foundation").map(({ task }) => task.id);
}

export function dependenciesOf(state: RunState, { task }: TaskState): TaskState[] {
  return unique(task.depends).flatMap((id) => state.tasks.get(id) ?? []);
}

function measureChains(state: RunState, tasks: TaskState[]): void {
  const unmeasured = new Map(tasks.map((task) => [task, task.dependents.length]));
  const measured = tasks.filter((task) => task.dependents.length === 0);
  for (const task of measured) {
    for (const dependency of dependenciesOf(state, task)) {
      dependency.chain = Math.max(dependency.chain, task.chain + 1);
      const left = (unmeasured.get(dependency) as number) - 1;
      unmeasured.set(dependency, left);
      if (left === 0) measured.push(dependency);
    }
  }
}

function enter(state: RunState, task: TaskState): void {
  state.byStatus[task.status].add(task.task.id);
  if (isReady(task)) state.ready.splice(placeInReady(state, task), 0, task);
}

function isReady(task: TaskState): boolean {
  return task.status === "waiting" && task.unmet === 0;
}

function placeInReady({ ready }: RunState, task: TaskState): number {
  let [low, high] = [0, ready.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (precedence(ready[middle] as TaskState, task) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function criteriaOf({ criteria }: RunState, { covers }: Task): Criterion[] {
  return covers.flatMap((id) => criteria.get(id)?.criterion ?? []);
}
