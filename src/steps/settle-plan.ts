// Adds to a planner's answer what the engine knows, and a planner may forget.
import { unique } from "../core/lists.ts";
import { clip, firstLine, freshId, slug } from "../core/text.ts";
import { type Criterion, mostUrgent, type Plan, type ProjectKind, type Task } from "../core/work.ts";

const FOUNDATION =
  "Lay the project's foundation\n\nThat is its structure and ignore file, the dependencies that the features need, " +
  "working lint, type and test commands with a first real test, the data model, and a place where each feature " +
  "plugs in by adding its own files, without editing a shared one.";
const START_SCRIPT = "Write an init.sh that starts the app on the port in PORT.";

/** The new tasks, with safe ids, the source's own order, and a foundation if `newProject` gives its kind. */
export function settlePlan(planned: Task[], draft: Plan, due: Criterion[], newProject?: ProjectKind): Task[] {
  const tasks = withFreeIds(withoutRepeats(planned, draft, due), draft);
  return inSourceOrder(newProject ? withFoundation(tasks, due, newProject) : tasks, draft, due);
}

/** A planner that is shown earlier tasks may give them again, or take up criteria that they cover. */
function withoutRepeats(planned: Task[], draft: Plan, due: Criterion[]): Task[] {
  const earlier = new Set(draft.tasks.map(({ id }) => id));
  const settled = new Set(draft.criteria.map(({ id }) => id));
  for (const { id } of due) settled.delete(id);
  return planned
    .map((task) => ({ ...task, covers: task.covers.filter((id) => !settled.has(id)) }))
    .filter(({ id, covers }) => covers.length > 0 || !earlier.has(id));
}

function withFreeIds(planned: Task[], draft: Plan): Task[] {
  const taken = new Set(draft.tasks.map(({ id }) => id));
  const ids = new Map<string, string>();
  for (const { id } of planned) {
    if (ids.has(id)) continue;
    const free = freshId(/^\w[\w.-]{0,79}$/.test(id) ? id : slug(id, "task"), taken);
    ids.set(id, free);
    taken.add(free);
  }
  const rename = (id: string): string => ids.get(id) ?? id;
  return planned.map((task) => ({ ...task, id: rename(task.id), depends: task.depends.map(rename) }));
}

/** Every other task builds on it, so that its developer is told what the foundation offers. */
function withFoundation(tasks: Task[], due: Criterion[], kind: ProjectKind): Task[] {
  const start = kind === "web" ? START_SCRIPT : "";
  if (tasks.length < 2) return tasks.map((task) => ({ ...task, detail: `${task.detail}\n\n${start}`.trim() }));
  const isRoot = ({ depends }: Task): boolean => depends.length === 0;
  const detail = `${FOUNDATION} ${start}`.trim();
  const declared = tasks.find((task) => task.kind === "foundation");
  if (!declared && tasks.filter(isRoot).length === 1) {
    return tasks.map((task) =>
      isRoot(task) ? { ...task, kind: "foundation", detail: `${task.detail}\n\n${detail}` } : task,
    );
  }
  if (declared && !isRoot(declared)) return tasks;
  const features = due.map(({ text }) => `- ${clip(firstLine(text), 100)}`);
  const foundation: Task = declared ?? {
    id: freshId("foundation", new Set(tasks.map(({ id }) => id))),
    kind: "foundation",
    detail: `${detail} Leave the features to the tasks that follow. They are:\n${clip(features.join("\n"), 12_000)}`,
    depends: [],
    covers: [],
  };
  const others = tasks.filter((task) => task !== foundation);
  return [foundation, ...others.map((task) => ({ ...task, depends: [foundation.id, ...task.depends] }))];
}

function inSourceOrder(tasks: Task[], draft: Plan, due: Criterion[]): Task[] {
  const criteria = new Map(due.map((criterion) => [criterion.id, criterion]));
  const builders = new Map(
    [...draft.tasks, ...tasks].flatMap(({ id, covers }) => covers.map((covered) => [covered, id])),
  );
  return tasks.map((task) => {
    const own = task.covers.flatMap((id) => criteria.get(id) ?? []);
    const needed = own.flatMap(({ depends = [] }) => depends.flatMap((id) => builders.get(id) ?? []));
    return {
      ...task,
      depends: unique([...task.depends, ...needed.filter((id) => id !== task.id)]),
      priority: mostUrgent(own),
    };
  });
}
