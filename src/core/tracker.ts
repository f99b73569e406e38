// What a run knows of its tracker, and what a person's changes there do to the plan.
import { unique } from "./lists.ts";
import { dependencyProblems } from "./plan.ts";
import type { Handlers, RunState, TaskState } from "./state.ts";
import { criteriaOf, reindex } from "./task-index.ts";
import { canSkip } from "./tasks.ts";
import { type Criterion, mostUrgent } from "./work.ts";

export interface LinearProject {
  kind: "linear";
  project: string;
  name: string;
  /** Its id or key. */
  team: string;
  /** The issue that takes each sitting's summary. */
  meta: string;
  /** The project has no `.linear_project.json`, so the run branch gets one. */
  unmarked: boolean;
}

/** One issue as the request, or a label's issues as the backlog. */
export interface GitHubIssues {
  kind: "github";
  /** `host/owner/name`. */
  repository: string;
  issue?: number;
  label?: string;
}

/** What the journal keeps of each tracker, by its name. */
export interface TrackerSources {
  linear: LinearProject;
  github: GitHubIssues;
}

export type TrackerSource = TrackerSources[keyof TrackerSources];

export type IssueStatus = "todo" | "started" | "done" | "cancelled";

/** An issue as the run last saw it or left it. Any difference is a person's change. */
export interface IssueLink {
  /** What people call it: `ENG-12` or `#12`. */
  name: string;
  criterion: string;
  /** Each reopening makes a new criterion, so that no earlier verdict counts for it. */
  round: number;
  status: IssueStatus;
  /** A hash of its text. */
  words: string;
  priority?: number;
  /** Ids of criteria. */
  blockers: string[];
  /** Its criterion has left the run. */
  dropped?: boolean;
  /** It was made from its criterion, and its blocking relations are still to come. */
  unrelated?: boolean;
}

export const trackerHandlers: Handlers = {
  "tracker.seen"(state, { links = {}, handled = [] }) {
    for (const [issue, link] of Object.entries(links)) state.links.set(issue, link);
    for (const key of handled) state.handled.add(key);
  },
  "criteria.amended"(state, { changed, dropped }) {
    for (const criterion of changed) amend(state, criterion);
    for (const id of dropped) drop(state, id);
    for (const known of state.criteria.values()) {
      const depends = known.criterion.depends?.filter((id) => state.criteria.has(id));
      if (depends?.length !== known.criterion.depends?.length) known.criterion = { ...known.criterion, depends };
    }
    reindex(state);
  },
};

export function tasksCovering(state: RunState, criterion: string): TaskState[] {
  return (state.criteria.get(criterion)?.tasks ?? []).flatMap((id) => state.tasks.get(id) ?? []);
}

function drop(state: RunState, id: string): void {
  for (const entry of tasksCovering(state, id)) {
    entry.task = { ...entry.task, covers: entry.task.covers.filter((other) => other !== id) };
    if (entry.task.covers.length === 0 && canSkip(entry)) entry.status = "skipped";
  }
  state.criteria.delete(id);
  state.recheck.delete(id);
}

function amend(state: RunState, criterion: Criterion): void {
  const known = state.criteria.get(criterion.id);
  if (!known) return;
  const before = known.criterion;
  known.criterion = criterion;
  const tasksOf = ({ depends = [] }: Criterion): string[] =>
    depends.flatMap((id) => state.criteria.get(id)?.tasks ?? []);
  for (const entry of tasksCovering(state, criterion.id).filter(canSkip)) {
    const { task } = entry;
    const covered = criteriaOf(state, task);
    const priority = mostUrgent(covered);
    const detail = task.detail === before.text ? criterion.text : task.detail;
    const kept = task.depends.filter((id) => !tasksOf(before).includes(id));
    const depends = unique([...kept, ...covered.flatMap(tasksOf)]).filter((id) => id !== task.id);
    entry.task = { ...task, detail, priority, depends };
    const grew = depends.some((id) => !task.depends.includes(id));
    if (grew && hasCycle(state)) entry.task.depends = task.depends;
  }
}

function hasCycle({ tasks }: RunState): boolean {
  const all = [...tasks.values()].map(({ task }) => task);
  return dependencyProblems(all, "task").length > 0;
}
