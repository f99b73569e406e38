// What a source file means for a run that is open already.
import type { Happening, NewWork } from "../core/events.ts";
import type { RunState } from "../core/state.ts";
import type { Criterion } from "../core/work.ts";
import { newCriteria } from "../sources/grow.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { isSpec, type SourceFile, whereItLives, workOf } from "./arrival.ts";

/** The run's own source, read again. A changed plan is taken up; a changed spec only when the person says so. */
export async function sourceChanges(
  repo: Repo,
  state: RunState,
  file: SourceFile,
  options: { force: boolean; features?: number },
): Promise<Happening[]> {
  if (state.source.taken.includes(file.hash)) return [];
  const { backlog } = file;
  if (backlog.entry !== "develop" && !options.force) {
    const text = `${file.name} has changed since this run read it. The run goes on as it was; --force-spec takes the change in, and keeps finished work.`;
    return [{ type: "note", text }];
  }
  // Prose cannot be compared item by item, and a run with other work in it must not lose that.
  if (backlog.entry === "specify" || (state.grown && backlog.entry === "plan"))
    return addSpec(state, file, options.features);
  const source = { ...state.source, taken: [...state.source.taken, file.hash] };
  if (!isSpec(backlog))
    source.backlog = { path: file.name, lives: await whereItLives(repo, state.charter.base, file.name) };
  const work = backlog.entry === "develop" ? workOf(backlog) : reconcile(state, workOf(backlog));
  return [
    { type: "note", text: `${file.name} has changed, and is taken in. Work that has landed is kept.` },
    { type: "work.added", work: { ...work, replaces: true }, source },
  ];
}

/** Adds a further spec's features, with no repeats. */
export function addSpec(state: RunState, file: SourceFile, features?: number): Happening[] {
  if (state.source.taken.includes(file.hash)) return [];
  const known = [
    ...[...state.criteria.values()].map(({ criterion }) => criterion),
    ...state.intakes.flatMap(({ criteria }) => criteria),
  ];
  const work = workOf(file.backlog, features);
  const source = { ...state.source, taken: [...state.source.taken, file.hash] };
  return [{ type: "work.added", work: { ...work, criteria: newCriteria(known, work.criteria), tasks: [] }, source }];
}

/** Features that are as they were keep their ids and tasks. Changed ones are new, and unbuilt ones that are gone are dropped. */
function reconcile(state: RunState, work: NewWork): NewWork {
  const known = [...state.criteria.values()].map(({ criterion }) => criterion);
  const gone = new Set(newCriteria(work.criteria, known).map(({ text }) => text));
  const stay: Criterion[] = known.filter(({ text, imported }) => imported || !gone.has(text));
  const ids = new Set(stay.map(({ id }) => id));
  const kept = [...state.tasks.values()].filter(
    ({ task, status }) => task.kind !== "fix" && (status === "landed" || task.covers.every((id) => ids.has(id))),
  );
  const taskIds = new Set(kept.map(({ task }) => task.id));
  const tasks = kept.map(({ task }) => ({ ...task, depends: task.depends.filter((id) => taskIds.has(id)) }));
  return { ...work, criteria: [...stay, ...newCriteria(known, work.criteria)], tasks };
}
