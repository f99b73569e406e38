// What a source file means for a run that is open already.
import { basename } from "node:path";
import { knownCriteria } from "../core/draft.ts";
import type { Happening } from "../core/events.ts";
import type { Intake, RunState } from "../core/state.ts";
import type { NewWork } from "../core/work.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { hashesOf, isSpec, type Known, withKnownDependencies, workBeyond, workOf } from "./file-work.ts";
import { newCriteria } from "./grow.ts";
import { FEATURE_LIST, type SourceFile, whereItLives } from "./source-file.ts";

export interface GrowthOptions {
  features?: number;
  /** The project's closed runs. */
  closed: RunState[];
}

/** The run's own source, read again. A changed plan is taken up; a changed spec only when the person says so. */
export async function sourceChanges(
  repo: Repo,
  state: RunState,
  file: SourceFile,
  options: GrowthOptions & { force: boolean },
): Promise<Happening[]> {
  const { backlog, name } = file;
  const draft = onlyProse(state);
  const recounts = draft && options.features !== undefined && options.features !== draft.features;
  if (state.source.taken.includes(file.hash) && !recounts) return [];
  const wasRead = state.source.taken.length > 0;
  if (backlog.entry !== "develop" && !options.force && !recounts) {
    const text = `${name} has changed since this run read it. The run goes on as it was; --force-spec takes the change in, and keeps finished work.`;
    return wasRead ? [{ type: "note", text }] : [];
  }
  const note: Happening = { type: "note", text: `${name} is taken in as it is now. Work that has landed is kept.` };
  // Prose cannot be compared item by item, and a run with other work in it must not lose that.
  const onlyAdds = state.grown || !wasRead || (backlog.entry === "specify" && !draft);
  if (onlyAdds && backlog.entry !== "develop") return [note, ...addSpec(state, file, options)];

  const source = { ...state.source, taken: hashesOf(file) };
  if (!isSpec(backlog)) source.backlog = { path: name, lives: await whereItLives(repo, state.charter.base, name) };
  const read = workOf(backlog, options.features);
  const work = backlog.entry === "plan" ? reconcile(state, read, isSpec(backlog)) : read;
  if (
    source.backlog?.lives === "branch" &&
    (await repo.readFile(state.charter.base, source.backlog.path)) === undefined
  ) {
    const kept = new Set(work.criteria.map(({ id }) => id));
    const dropped = [...(source.backlog.dropped ?? []), ...state.criteria.keys()].filter((id) => !kept.has(id));
    source.backlog = { ...source.backlog, dropped };
  }
  return [note, { type: "work.added", work: { ...work, replaces: true }, source }];
}

/** The run's one piece of work, if that is unapproved and made of prose alone. It can be begun again with no loss. */
function onlyProse({ intakes: [intake], tasks, grown }: RunState): Intake | undefined {
  if (!intake?.sections.length || tasks.size > 0 || grown) return undefined;
  const expanded = new Set([...intake.expanded.values()].flat());
  return intake.criteria.every((criterion) => expanded.has(criterion)) ? intake : undefined;
}

/** Adds a further spec's features, with no repeats. `pending` is about to be recorded, so it counts as known. */
export function addSpec(
  state: RunState,
  file: SourceFile,
  { features, closed }: GrowthOptions,
  pending: Happening[] = [],
): Happening[] {
  const added = pending.filter((happening) => happening.type === "work.added");
  const waiting = [...state.intakes, ...added.map(({ work }) => work)];
  const known: Known = {
    criteria: [...knownCriteria(state), ...waiting.flatMap(({ criteria }) => criteria)],
    tasks: [...[...state.tasks.values()].map(({ task }) => task), ...waiting.flatMap(({ tasks }) => tasks)],
    taken: [state, ...closed].flatMap(({ source }) => source.taken),
  };
  if (state.source.taken.includes(file.hash)) return [{ type: "note", text: `${file.name} has been added already.` }];
  const work = workBeyond(known, file.backlog, features);
  const source = { ...(added.at(-1)?.source ?? state.source), taken: hashesOf(file) };
  if (source.backlog && basename(source.backlog.path) === FEATURE_LIST)
    source.backlog = { ...source.backlog, generated: true };
  const notes = file.warnings.map((text): Happening => ({ type: "note", text }));
  return [...notes, { type: "work.added", work, source }];
}

/** Features that are as they were keep their tasks. Changed ones are new, and unbuilt ones that are gone are dropped. */
function reconcile(state: RunState, work: NewWork, fromSpec: boolean): NewWork {
  const known = state.tasks.size > 0 ? knownCriteria(state) : state.intakes.flatMap(({ criteria }) => criteria);
  const gone = new Set(newCriteria(work.criteria, known).map(({ text }) => text));
  const stay = known.filter(({ text, imported }) => imported || !gone.has(text));
  const ids = new Set(stay.map(({ id }) => id));
  const kept = [...state.tasks.values()].filter(
    ({ task, status }) => task.kind !== "fix" && (status === "landed" || task.covers.every((id) => ids.has(id))),
  );
  // Marks are found by id. In a backlog, a changed item keeps its own unless it has been built under it.
  const built = new Set(kept.flatMap(({ task }) => task.covers));
  const reserved = fromSpec ? known : known.filter(({ id }) => ids.has(id) || built.has(id));
  const tasks = withKnownDependencies(kept.map(({ task }) => task));
  return { ...work, criteria: [...stay, ...newCriteria(reserved, work.criteria)], tasks };
}
