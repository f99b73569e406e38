// A scope is a part of the repository with a developer of its own. Tasks belong to one by their paths.
import { unique } from "./lists.ts";
import type { RunState } from "./state.ts";
import type { Scope, Team } from "./team.ts";
import { freshId, some } from "./text.ts";
import type { Task } from "./work.ts";

const INTEGRATION =
  "Integrate the scopes\n\nThe tasks before this one were built apart, each held to its own paths. Make them work as one " +
  "product: check that both sides of each interface agree, do what their summaries left for integration, and try the " +
  "criteria from end to end. If all of it holds already, change nothing.";

export function isInScope({ pattern }: Scope, path: string): boolean {
  return new RegExp(pattern).test(path.replace(/^\.\/|\/$/g, ""));
}

/** A task that reaches into several scopes or none is the ordinary developer's, and so is a fix or a foundation. */
export function scopeOf(team: Team, task: Task): Scope | undefined {
  if (task.kind === "fix" || task.kind === "foundation") return undefined;
  const touched = scopesTouched(team, task);
  const whole = touched.find((scope) => task.paths?.every((path) => isInScope(scope, path)));
  return whole ?? (touched.length === 1 ? touched[0] : undefined);
}

/** What a planner must mend. */
export function scopeProblems(team: Team, tasks: Task[]): string[] {
  if (team.scopes.length === 0) return [];
  return tasks.flatMap((task) => {
    const { id, paths = [], kind } = task;
    if (kind === "foundation") return [];
    if (paths.length === 0) return `The task "${id}" names no paths, so its scope is unknown.`;
    const [scope] = [scopeOf(team, task), ...scopesTouched(team, task)].filter((each) => each !== undefined);
    const outside = scope ? paths.filter((path) => !isInScope(scope, path)) : [];
    return outside.length > 0 ? `The task "${id}" leaves the scope ${scope?.name}: ${some(outside)}. Split it.` : [];
  });
}

export function isIntegration({ team }: RunState, { id }: Task): boolean {
  return team.scopes.length > 0 && /^integration(-\d+)?$/.test(id);
}

/** It covers their criteria too, so that QA sees them only once they are joined. */
export function withIntegration(state: RunState, tasks: Task[]): Task[] {
  if (state.team.scopes.length === 0) return tasks;
  const joined = new Set(tasks.filter((task) => isIntegration(state, task)).flatMap(({ depends }) => depends));
  const apart = tasks.filter((task) => !task.imported && !joined.has(task.id) && scopeOf(state.team, task));
  if (apart.length === 0) return tasks;
  const id = freshId("integration", new Set(tasks.map((task) => task.id)));
  const covers = unique(apart.flatMap((task) => task.covers));
  return [...tasks, { id, detail: INTEGRATION, depends: apart.map((task) => task.id), covers }];
}

function scopesTouched({ scopes }: Team, { paths = [] }: Task): Scope[] {
  return scopes.filter((scope) => paths.some((path) => isInScope(scope, path)));
}
