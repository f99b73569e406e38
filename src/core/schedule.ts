// Which tasks start, merge and are checked next.
import { hasUnitTests } from "./evidence.ts";
import { ENGINE } from "./findings.ts";
import { queueHead } from "./queue.ts";
import { reviewedUpTo } from "./review.ts";
import type { RunState, TaskState } from "./state.ts";
import type { Step, StepOf } from "./steps.ts";
import { dependenciesOf, isDone, precedence, tasksWith } from "./task-index.ts";

/** How far down the ready list to look for a task that touches other paths. */
const LOOKAHEAD = 32;
const MAX_BATCH = 32;

/** Work may build on the queue before its checks end only while checks have been passing. */
export function queueIsTrusted(state: RunState): boolean {
  return state.probation === 0 && state.suspects === 0;
}

/** Best first. `allowed` leaves out what a cap holds back. */
export function developSteps(state: RunState, most: number, allowed: (step: Step) => boolean): Step[] {
  const busy = tasksWith(state, "running");
  const unmerged = tasksWith(state, "submitted").filter((task) => isMergeable(state, task));
  const waiting = candidates(state, allowed);
  const steps: Step[] = [];
  for (let taken = 0; taken < most; taken += 1) {
    const free = waiting.filter((task) => mayStart(state, task, [...busy, ...unmerged]));
    const next = free.find((task) => !busy.some((other) => overlap(task.task.paths, other.task.paths))) ?? free[0];
    if (!next) break;
    waiting.splice(waiting.indexOf(next), 1);
    busy.push(next);
    // Otherwise what it builds on is being merged, which takes a moment, and its lane is kept for it.
    if (isMergeable(state, next)) steps.push(developStep(state, next));
  }
  return steps;
}

export function mergeStep(state: RunState): StepOf<"merge"> | undefined {
  if (state.green !== state.tip && !state.tipIsRed) return undefined;
  // Whoever is mending a conflict has the right of way in those files, or it might never land.
  const contested = tasksWith(state, "running").flatMap((task) => task.conflictPaths);
  const tasks = tasksWith(state, "submitted")
    .filter((task) => isMergeable(state, task) && !overlap(task.submission?.files, contested))
    .sort((a, b) => b.conflictPaths.length - a.conflictPaths.length || precedence(b, a))
    .slice(0, MAX_BATCH)
    .map(({ task }) => task.id);
  return tasks.length > 0 ? { kind: "merge", onto: queueHead(state), tasks } : undefined;
}

export function checkStep(state: RunState): StepOf<"check"> | undefined {
  if (state.green !== state.tip && !state.tipIsRed) return { kind: "check", commit: state.tip, tasks: [] };
  const batch = state.queue.slice(0, state.suspects > 0 ? Math.max(1, state.suspects >> 1) : MAX_BATCH);
  const last = batch.at(-1);
  return last && { kind: "check", commit: last.commit, tasks: batch.map(({ task }) => task) };
}

function candidates(state: RunState, allowed: (step: Step) => boolean): TaskState[] {
  const foundations = unsettledFoundations(state);
  const suits = (task: TaskState): boolean =>
    (!state.tipIsRed || mendsTip(state, task)) &&
    (!foundations || task.task.kind === "fix" || foundations.has(task.task.id)) &&
    allowed(developStep(state, task));
  const found: TaskState[] = [];
  for (let index = state.ready.length - 1; index >= 0 && found.length < LOOKAHEAD; index -= 1) {
    const task = state.ready[index] as TaskState;
    if (suits(task)) found.push(task);
  }
  if (!queueIsTrusted(state)) return found;
  const merge = mergeStep(state);
  const merging = merge && (state.running.has("merge") || allowed(merge)) ? merge.tasks : [];
  const built = new Set([...state.byStatus.queued, ...merging]);
  const dependents = new Set([...built].flatMap((id) => state.tasks.get(id)?.dependents.slice(0, LOOKAHEAD) ?? []));
  const isUnblocked = (task: TaskState): boolean =>
    dependenciesOf(state, task).every((other) => isDone(other) || built.has(other.task.id));
  const early = [...dependents]
    .map((id) => state.tasks.get(id) as TaskState)
    .filter((task) => task.status === "waiting" && isUnblocked(task) && suits(task));
  return [...found, ...early].sort((a, b) => precedence(b, a));
}

/** Until a foundation has landed and passed review, only it and what it needs may run. */
function unsettledFoundations(state: RunState): Set<string> | undefined {
  const foundations = state.foundations.map((id) => state.tasks.get(id) as TaskState);
  const unbuilt = foundations.filter((task) => !isDone(task));
  if (unbuilt.length === 0) {
    const landing = Math.max(-1, ...foundations.map((task) => task.landing ?? -1));
    const fannedOut = state.history.findLastIndex(
      (change, index) => index <= landing || (change.task && state.tasks.get(change.task)?.task.kind !== "fix"),
    );
    const settled = reviewedUpTo(state) > landing && (fannedOut > landing || state.unsettled.size === 0);
    return landing < 0 || settled ? undefined : new Set();
  }
  const needed = new Set(unbuilt);
  for (const task of needed) for (const dependency of dependenciesOf(state, task)) needed.add(dependency);
  return new Set([...needed].map(({ task }) => task.id));
}

function mayStart(state: RunState, task: TaskState, underWay: TaskState[]): boolean {
  // With no tests yet, the first task adds the command that the others will use.
  const pioneering = state.history.length === 0 && !hasUnitTests(state.checks);
  if (pioneering) return underWay.length + state.queue.length + state.byStatus.excepted.size === 0;
  // A conflict with work that may yet be refused is not worth a session.
  if (!queueIsTrusted(state) && state.queue.some(({ files }) => overlap(task.conflictPaths, files))) return false;
  return !underWay.some(
    (other) =>
      overlap(task.conflictPaths, other.conflictPaths) ||
      (task.task.kind === "fix" && other.task.kind === "fix" && overlap(task.task.paths, other.task.paths)),
  );
}

function developStep(state: RunState, task: TaskState): StepOf<"develop"> {
  const { id, kind, depends, owner } = task.task;
  // What sent it back may still be in the queue, and so may what it builds on.
  const queued = task.feedback ? state.queue.at(-1) : state.queue.findLast((entry) => depends.includes(entry.task));
  return {
    kind: "develop",
    task: id,
    role: owner ?? (kind === "fix" ? "fixer" : "developer"),
    base: queued?.commit ?? state.tip,
  };
}

function isMergeable(state: RunState, task: TaskState): boolean {
  if (state.tipIsRed) return mendsTip(state, task);
  return task.unmet === 0 || dependenciesOf(state, task).every((other) => isDone(other) || other.status === "queued");
}

function mendsTip(state: RunState, task: TaskState): boolean {
  return task.findings.some((id) => state.findings.get(id)?.role === ENGINE);
}

/** A path overlaps itself, and whatever lies below it. */
function overlap(some: string[] = [], others: string[] = []): boolean {
  const within = (path: string, folder: string): boolean => `${path}/`.startsWith(folder.replace(/\/?$/, "/"));
  return some.some((one) => others.some((other) => within(one, other) || within(other, one)));
}
