// The paths that a task's diff is held to: a specialist's allowed_fix_paths, or a scope's write_paths.

import { posix } from "node:path";
import { isDocsPath, isTestPath } from "../checks/evidence/test-files.ts";
import type { Happening } from "../core/events.ts";
import { unique } from "../core/lists.ts";
import { isInScope, scopeOf } from "../core/scopes.ts";
import type { RunState, TaskState } from "../core/state.ts";
import { some } from "../core/text.ts";
import type { Task } from "../core/work.ts";

const MAX_BEHAVIOUR_PATHS = 3;
const MAX_PATHS = 5;

/** Exact files, relative to the root. Undefined when the correction is too wide for a specialist, or not exact. */
export function fixPaths(named: string[] | undefined, files: string[]): string[] | undefined {
  if (!named?.length) return undefined;
  const folders = new Set(files.map((file) => posix.dirname(file)));
  const paths = unique(named.map((path) => fromRoot(posix.normalize(path.trim()), folders)));
  const isExact = (path: string): boolean => !/^(\/|\.\.(\/|$)|\.$)|\*|\/$/.test(path) && !folders.has(path);
  const behaviour = paths.filter((path) => !isTestPath(path) && !isDocsPath(path));
  return paths.every(isExact) && paths.length <= MAX_PATHS && behaviour.length <= MAX_BEHAVIOUR_PATHS
    ? paths
    : undefined;
}

/** Sends the task back if its diff leaves its bounds. */
export function trespass({ team, source }: RunState, task: Task, files: string[]): Happening | undefined {
  const scope = scopeOf(team, task);
  const allowed = task.owner ? (task.paths ?? []) : scope?.writePaths;
  if (!allowed) return undefined;
  // Edits to the source never land, whoever makes them.
  const landing = files.filter((file) => file !== source.backlog?.path);
  const outside = landing.filter((file) => !(scope ? isInScope(scope, file) : allowed.includes(file)));
  if (outside.length === 0) return undefined;
  const bounds = scope ? `the write_paths of the scope ${scope.name}` : "its allowed_fix_paths";
  const report = `It changed ${some(outside, 20)}, outside ${bounds} (${some(allowed, 20)}). Undo that. If the task cannot be done without it, answer "blocked" and say why.`;
  return { type: "task.returned", task: task.id, report, fingerprint: `outside ${outside.join()}` };
}

/** A follow-up that asks for a missing test is a test task: what it adds need not fail first. */
export function fillsTestGap(state: RunState, { findings, submission }: TaskState): boolean {
  const asksForTest = (id: string): boolean => {
    const raised = state.findings.get(id);
    return raised?.finding.kind === "test" || raised?.role === "tester";
  };
  return findings.length > 0 && findings.every(asksForTest) && (submission?.files ?? []).every(isTestPath);
}

/** A reviewer may name a file by where it lay in its own checkout. */
function fromRoot(path: string, folders: Set<string>): string {
  if (!path.startsWith("/")) return path;
  const parts = path.split("/");
  const tails = parts.map((_, start) => parts.slice(start).join("/"));
  return tails.find((tail) => folders.has(posix.dirname(tail))) ?? path;
}
