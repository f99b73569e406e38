import type { Node } from "jsonc-parser";
import type { Format } from "../format.ts";
import { setFields } from "../json/edits.ts";
import { fieldsOf, pickText, propertiesOf, textOf } from "../json/fields.ts";
import { type Item, readItems } from "../json/items.ts";
import { droppedAs, isDone, statusMarker } from "../json/status.ts";
import { asTask, type ItemTask, planOf } from "../json/tasks.ts";
import { jsonOf } from "../json/tree.ts";
import { titled } from "../values.ts";

/** Task Master's `tasks.json`: `{ tasks }`, or that under each of several tags. */
export const taskMaster: Format = (document) => {
  const root = jsonOf(document);
  const tags = root ? [["", root] as const, ...propertiesOf(root)].filter(([, node]) => holdsTasks(node)) : [];
  const [tag, owner] = tags.find(([name]) => name.toLowerCase() === "master") ?? tags[0] ?? [];
  if (!owner) return undefined;

  const { items, shared } = readItems(document, owner, tasksIn(owner));
  const ids = new Set(shared.entries.map(({ id }) => id));
  const built = new Set(items.map(({ id }) => id));
  const read = items.map((item) => readTask(item, ids, built));
  const others = tags.filter(([, node]) => node !== owner).map(([name]) => `"${name}"`);
  const message = `Only ${tag ? `the tag "${tag}"` : "the top-level list"} is read, not ${others.join(", ")}.`;
  if (others.length > 0) shared.problems.push({ severity: "warning", message, line: document.lineAt(owner.offset) });
  return {
    format: "taskmaster",
    ...shared,
    ...planOf(read),
    context: pickText(fieldsOf(fieldsOf(owner).get("metadata")), ["description", "projectname"]),
    mark(progress) {
      const marked = statusMarker(items.map(({ node }) => node));
      return read.flatMap(({ item, task }) => {
        const done = progress.task(task);
        if (done === undefined) return [];
        return [item.node, ...(done ? subtasksOf(item) : [])].flatMap((node) =>
          setFields(document, node, marked(node, done)),
        );
      });
    },
  };
};

function tasksIn(owner: Node): Node[] {
  const list = fieldsOf(owner).get("tasks");
  return list?.type === "array" ? (list.children ?? []) : [];
}

/** Other tools say `tasks` too, but mark them with `passes` or give no dependencies. */
function holdsTasks(owner: Node): boolean {
  const tasks = tasksIn(owner).map(fieldsOf);
  return tasks.some((task) => task.has("dependencies")) && !tasks.some((task) => task.has("passes"));
}

function subtasksOf({ fields }: Item): Node[] {
  return (fields.get("subtasks")?.children ?? []).filter(
    (node) => node.type === "object" && !droppedAs(fieldsOf(node)),
  );
}

function readTask(item: Item, ids: Set<string>, built: Set<string>): ItemTask {
  const { criterion, fields } = item;
  // `3.2` is a subtask, which is built with task 3.
  criterion.depends = criterion.depends?.flatMap((id) => {
    const parent = id.split(".")[0] ?? id;
    if (ids.has(id) || !ids.has(parent)) return [id];
    return parent !== item.id && built.has(parent) ? [parent] : [];
  });
  const subtasks = subtasksOf(item).map((node) => {
    const subtask = fieldsOf(node);
    const words = titled(textOf(subtask.get("title")), textOf(subtask.get("description")));
    // The details of a finished subtask are a long log of work that is in the code by now.
    if (isDone(subtask)) return `- [x] ${words}`;
    const more = [textOf(subtask.get("details")), textOf(subtask.get("teststrategy"))].filter(Boolean);
    return `- [ ] ${[words, ...more].join("\n").replaceAll("\n", "\n  ")}`;
  });
  const strategy = textOf(fields.get("teststrategy"));
  const notes = [textOf(fields.get("details")), subtasks.length > 0 ? `Subtasks:\n${subtasks.join("\n")}` : ""];
  return asTask(item, notes, [...(criterion.steps ?? []), ...(strategy ? [strategy] : [])]);
}
