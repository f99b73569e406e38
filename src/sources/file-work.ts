// The work that a source file holds, whole or beside what is known already.
import { UsageError } from "../core/errors.ts";
import type { NewWork, Plan, Task } from "../core/work.ts";
import { hashOf } from "../store/hash.ts";
import { newCriteria } from "./grow.ts";
import { portions } from "./portions.ts";
import type { SourceFile } from "./source-file.ts";
import type { Backlog } from "./types.ts";

export const ONLY_PROSE = "--features is for a spec in prose.";

/** What a run or a project has already. `taken` is as in `Source`. */
export interface Known extends Pick<Plan, "criteria" | "tasks"> {
  taken: string[];
}

/** A spec has no place for progress, so its features are written out as a feature list. */
export function isSpec({ entry, takesMarks }: Backlog): boolean {
  return entry === "specify" || !takesMarks;
}

/** Prose cannot be compared with criteria, so each section is known by its hash. */
export function hashesOf({ hash, backlog }: SourceFile): string[] {
  return [hash, ...backlog.sections.map(({ text }) => hashOf(text))];
}

export function workOf(backlog: Backlog, wanted?: number): NewWork {
  const { context, criteria, tasks, approved } = backlog;
  if (backlog.entry !== "specify") {
    if (wanted !== undefined) throw new UsageError(`${ONLY_PROSE} This file lists its own items.`);
    return { context, criteria, tasks, approved, sections: [] };
  }
  const features = wanted ?? backlog.declaredFeatures;
  return { context, criteria, tasks, features, sections: portions(backlog.sections, features) };
}

/** Only what the file adds. */
export function workBeyond(known: Known, backlog: Backlog, wanted?: number): NewWork {
  const taken = new Set(known.taken);
  const sections = backlog.sections.filter(({ text }) => !taken.has(hashOf(text)));
  // The count that a spec declares is for all of it.
  const declaredFeatures = sections.length === backlog.sections.length ? backlog.declaredFeatures : undefined;
  const work = workOf({ ...backlog, sections, declaredFeatures }, wanted);
  const criteria = newCriteria(known.criteria, work.criteria);
  return { ...work, criteria, tasks: intactTasks(work, { criteria, tasks: known.tasks }) };
}

/** Tasks stay as written when their ids are free and their criteria are all new. The planner groups the rest. */
function intactTasks(work: NewWork, { criteria, tasks: known }: Omit<Known, "taken">): Task[] {
  const added = new Set(criteria.map(({ id }) => id));
  const used = new Set(known.map(({ id }) => id));
  const intact = work.tasks.filter(({ id, covers }) => !used.has(id) && covers.every((one) => added.has(one)));
  return withKnownDependencies(intact, known);
}

export function withKnownDependencies(tasks: Task[], others: Task[] = []): Task[] {
  const ids = new Set([...tasks, ...others].map(({ id }) => id));
  return tasks.map((task) => ({ ...task, depends: task.depends.filter((id) => ids.has(id)) }));
}
