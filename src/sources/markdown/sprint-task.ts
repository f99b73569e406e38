import { PLANNED_KINDS, type Task } from "../../core/work.ts";
import { slug } from "../ids.ts";
import type { Problem } from "../types.ts";
import { compact, positive, priorityOf, unlessEmpty } from "../values.ts";
import { unquote } from "./blocks.ts";
import type { Listed } from "./criteria-list.ts";
import type { Box } from "./page.ts";
import { decoded, TASK_TAGS, tagList, takeTags } from "./tags.ts";
import { readTaskBody } from "./task-body.ts";

export interface SprintTask {
  box: Box;
  task: Task;
  listed: Listed[];
  problems: Problem[];
}

const KINDS = [...PLANNED_KINDS, "fix"] as const;

/** One task of a `sprint.md`, from its heading or bullet and the lines under it. */
export function readSprintTask(box: Box, body: { start: number; lines: string[] }): SprintTask {
  const head = takeTags(box.text.replace(/\n\s*/g, " "), TASK_TAGS);
  const { tags } = head;
  const title = head.text.split(/\[error:/i)[0]?.trim() ?? "";
  const word = /^[*`]*([^\s*`]+)[*`]*$/.exec(title)?.[1];
  const id = tags.id ? decoded(tags.id) : (word ?? slug(title));
  const { detail: written, listed: found, paths } = readTaskBody(body.lines);
  const described = [(word ?? title) === id ? "" : title, unquote(written) ?? written].filter(Boolean).join("\n\n");
  const detail = written ? described : title || id;

  const listed = found.map((item) => ({ ...item, line: item.line + body.start }));
  const problems: Problem[] = [];
  const report = (message: string) => problems.push({ severity: "error", message, line: box.start + 1 });
  if (listed.length === 0 && tags.covers !== "none") {
    listed.push({ criterion: { id: "", text: detail }, line: box.start });
  }
  nameCriteria(id, listed);

  const kind = KINDS.find((known) => known === tags.kind?.toLowerCase());
  if (tags.kind && !kind) report(`"${tags.kind}" is no kind of task. Use one of: ${PLANNED_KINDS.join(", ")}.`);
  if (!id) report("This task has no name.");
  if (/\[depends\b/i.test(title)) report("Write dependencies as [depends: a, b].");
  const task = compact({
    id,
    detail,
    depends: tagList(tags.depends),
    covers: listed.map(({ criterion }) => criterion.id),
    kind,
    paths: unlessEmpty(paths),
    priority: priorityOf(tags.priority),
    timeoutMinutes: positive(tags.timeout),
    imported: box.done,
    attempts: positive(tags.attempts),
    failed: tags.status?.toLowerCase() === "failed",
  });
  return { box, task, listed, problems };
}

function nameCriteria(task: string, listed: Listed[]): void {
  const taken = new Set(listed.map(({ criterion }) => criterion.id));
  let count = 0;
  for (const { criterion } of listed.filter(({ criterion }) => !criterion.id)) {
    do criterion.id = `${task}#${++count}`;
    while (taken.has(criterion.id));
  }
}
