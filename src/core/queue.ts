// The merge queue: a chain of one commit for each task, on top of the tip.
import type { EventOf } from "./events.ts";
import { closeEngineFindings, fixLanded, raiseEngineFinding } from "./findings.ts";
import type { Change } from "./results.ts";
import { applyEarlyReviews } from "./review.ts";
import { raiseSize, sizeOfDiff } from "./size.ts";
import type { Handlers, Landing, RunState, TaskState } from "./state.ts";
import { setStatus } from "./task-index.ts";

const MAX_CONFLICTS = 8;

export const queueHandlers: Handlers = {
  "baseline.taken"(state, { checks, summaries, stories }) {
    Object.assign(state, { checks, summaries, baseline: summaries });
    for (const story of stories) state.stories.set(story.id, story);
    // No task will bring them to QA. Those that the engine could verify by itself leave again at once.
    if (state.charter.verifies?.regression === false) state.recheck = new Set(state.criteria.keys());
  },
  "checks.added"(state, { checks }) {
    const known = new Set(state.checks.map(({ name }) => name));
    state.checks = [...state.checks, ...checks.filter(({ name }) => !known.has(name))];
  },
  "queue.merged"(state, { onto, entries, conflicts }) {
    const isSubmitted = ({ task }: { task: string }): boolean => state.byStatus.submitted.has(task);
    if (onto !== queueHead(state) || ![...entries, ...conflicts].every(isSubmitted)) return;
    for (const entry of entries) {
      const task = state.tasks.get(entry.task) as TaskState;
      if (task.conflictPaths.length === 0) state.recentConflicts = Math.max(0, state.recentConflicts - 1);
      task.conflictPaths = [];
      state.queue.push(entry);
      setStatus(state, task, "queued");
    }
    for (const { task, paths } of conflicts) sendBackConflict(state, state.tasks.get(task) as TaskState, paths);
  },
  "batch.split"(state, { tasks }) {
    if (leadsQueue(state, tasks)) state.suspects = tasks.length;
  },
  "batch.landed"(state, event) {
    const { commit, tasks } = event;
    if (!canLand(state, event)) return;
    for (const entry of state.queue.splice(0, tasks.length)) land(state, entry, event);
    Object.assign(state, { green: commit, tipIsRed: false, summaries: event.summaries });
    state.suspects = Math.max(0, state.suspects - tasks.length);
    for (const id of event.staleStories) dropStory(state, id);
    applyEarlyReviews(state);
  },
  "branch.moved"(state, { change, rewritten }) {
    dropQueueFrom(state, 0);
    record(state, change, "person");
    state.tipIsRed = false;
    closeEngineFindings(state);
    if (!rewritten) return;
    // Landed work may be gone, so nothing that was shown before counts.
    for (const [id, criterion] of state.criteria) {
      criterion.proof = undefined;
      if (criterion.report) askAgain(state, id);
    }
  },
  "tip.failed"(state, { commit, report, stories }) {
    if (commit !== state.tip) return;
    state.tipIsRed = state.green !== state.tip;
    raiseEngineFinding(state, report, stories);
  },
  "run.sealed"(state, { tip, commit, stories }) {
    if (tip !== state.tip || tip !== state.green || state.queue.length > 0) return;
    if (commit !== tip) record(state, { commit, files: [], lines: 0, sensitive: [], newDependencies: [] }, "engine");
    if (stories) state.summaries = [...state.summaries.filter(({ kind }) => kind !== "stories"), stories];
    Object.assign(state, { green: commit, sealed: true });
  },
};

export function canLand(state: RunState, { commit, tasks }: { commit: string; tasks: string[] }): boolean {
  return leadsQueue(state, tasks) && commit === (state.queue[tasks.length - 1]?.commit ?? state.tip);
}

export function queueHead(state: RunState): string {
  return state.queue.at(-1)?.commit ?? state.tip;
}

/** Those tasks are merged again, on whatever the head then is. */
export function dropQueueFrom(state: RunState, index: number): void {
  for (const { task } of state.queue.splice(index)) setStatus(state, state.tasks.get(task) as TaskState, "submitted");
  state.suspects = 0;
  applyEarlyReviews(state);
}

function leadsQueue({ queue }: RunState, tasks: string[]): boolean {
  return tasks.every((task, index) => queue[index]?.task === task);
}

function sendBackConflict(state: RunState, task: TaskState, paths: string[]): void {
  state.recentConflicts += 1;
  task.conflicts += 1;
  task.conflictPaths = paths;
  task.feedback = "Other work reached the run branch first, and your change has been merged onto it.";
  if (task.conflicts > MAX_CONFLICTS) task.reason = `It met a conflict ${task.conflicts} times, last in ${paths[0]}.`;
  setStatus(state, task, task.conflicts > MAX_CONFLICTS ? "failed" : "waiting");
}

function land(state: RunState, entry: RunState["queue"][number], event: EventOf<"batch.landed">): void {
  const task = state.tasks.get(entry.task) as TaskState;
  task.landing = state.history.length;
  task.evidence = Object.hasOwn(event.evidence, entry.task) ? event.evidence[entry.task] : undefined;
  record(state, entry, "task");
  setStatus(state, task, "landed");
  state.probation = Math.max(0, state.probation - 1);
  for (const [id, what] of Object.entries(task.evidence?.proved ?? {})) {
    const criterion = state.criteria.get(id);
    if (criterion) criterion.proof = { by: state.stories.has(what) ? "story" : "test", what, commit: event.commit };
  }
  fixLanded(state, task);
}

function record(state: RunState, change: Change, by: Landing["by"]): void {
  const last = state.history.at(-1);
  const totalLines = (last?.totalLines ?? 0) + change.lines;
  const totalChanges = (last?.totalChanges ?? 0) + (by === "engine" ? 0 : 1);
  state.history.push({ by, totalLines, totalChanges, ...change });
  state.tip = change.commit;
  state.sealed = false;
  state.sensitive ||= change.sensitive.length > 0;
  raiseSize(state, sizeOfDiff(totalLines, change.files.length));
}

function dropStory(state: RunState, id: string): void {
  const story = state.stories.get(id);
  state.stories.delete(id);
  state.staleStories.add(id);
  const criterion = story && state.criteria.get(story.criterion);
  if (criterion?.proof?.what === id) criterion.proof = undefined;
  if (criterion?.report?.story?.id === id) askAgain(state, criterion.criterion.id);
}

function askAgain(state: RunState, id: string): void {
  Object.assign(state.criteria.get(id) ?? {}, { report: undefined, misses: 0 });
  state.recheck.add(id);
}
