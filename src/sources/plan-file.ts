import { isDeepStrictEqual } from "node:util";
import { stringify } from "yaml";
import { unique } from "../core/lists.ts";
import { oneLine } from "../core/text.ts";
import type { Criterion, Plan, Task } from "../core/work.ts";
import { LINE_END } from "./document.ts";
import { OTHER_CRITERIA, sprintHeadings } from "./formats/sprint.ts";
import { inspect } from "./inspect.ts";
import { parseBlocks, quote } from "./markdown/blocks.ts";
import { renderListed } from "./markdown/criteria-list.ts";
import { renderTags } from "./markdown/tags.ts";
import { readTaskBody, renderPaths } from "./markdown/task-body.ts";
import type { Problem } from "./types.ts";
import { compact } from "./values.ts";

export function parsePlan(text: string): { plan: Plan; approved: boolean; problems: Problem[] } {
  const { context, criteria, tasks, approved, problems } = inspect(Buffer.from(text), "plan.md", [
    sprintHeadings,
  ]).backlog;
  return { plan: { context, criteria, tasks }, approved: approved ?? false, problems };
}

/** The plan as a `sprint.md`. Reading it gives the same plan, but for line ends and fields that are empty or false. */
export function renderPlan(given: Plan, { title, approved }: { title: string; approved: boolean }): string {
  const plan = withPlainText(given);
  const unwritten = new Map(plan.criteria.map((criterion) => [criterion.id, criterion]));
  const wanted = new Set(plan.tasks.flatMap((task) => (task.imported ? [] : task.covers)));
  const tasks = plan.tasks.map((task) => renderTask(task, unwritten, wanted));
  const others = [...unwritten.values()].flatMap((criterion) => renderListed(criterion, false));

  const ids = plan.criteria.map(({ id }) => id);
  const asWritten = unique([...plan.tasks.flatMap(({ covers }) => covers), ...ids]);
  const order = isDeepStrictEqual(ids, asWritten) ? "" : `criteria_order: ${JSON.stringify(ids)}\n`;
  const frontmatter = stringify({ name: oneLine(title), approved }, { lineWidth: 0 });
  const parts = [
    `---\n${frontmatter}${order}---`,
    plan.context && `## Context\n\n${shielded(plan.context)}`,
    "## Tasks",
    tasks.join("\n\n---\n\n"),
    others.length > 0 && `## ${OTHER_CRITERIA}\n\n${others.join("\n")}`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function withPlainText(plan: Plan): Plan {
  const plain = (text: string) => text.replace(LINE_END, "\n").replaceAll("\0", "\uFFFD");
  return JSON.parse(JSON.stringify(plan), (_, value) => (typeof value === "string" ? plain(value) : value));
}

/** Each criterion is written out under the first task that covers it, and then leaves `unwritten`. */
function renderTask(task: Task, unwritten: Map<string, Criterion>, wanted: Set<string>): string {
  const implied = compact({ id: `${task.id}#1`, text: task.detail, imported: task.imported });
  const bodyIsCriterion =
    isDeepStrictEqual(task.covers, [implied.id]) &&
    isDeepStrictEqual(unwritten.get(implied.id), implied) &&
    !(task.imported && wanted.has(implied.id));
  const criteria = task.covers.flatMap((id) => {
    const criterion = unwritten.get(id);
    unwritten.delete(id);
    if (!criterion) return [`- ${renderTags({ see: id })}`];
    return renderListed(criterion, !criterion.imported && !wanted.has(id));
  });
  const parts = [
    renderHeading(task),
    shielded(task.detail),
    task.paths?.length && renderPaths(task.paths),
    criteria.length > 0 && !bodyIsCriterion && `**Done**:\n\n${criteria.join("\n")}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

function renderHeading(task: Task): string {
  const bare = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(task.id);
  const tags = renderTags({
    id: bare ? undefined : task.id,
    depends: task.depends,
    kind: task.kind,
    priority: task.priority,
    timeout: task.timeoutMinutes,
    attempts: task.attempts || undefined,
    status: task.failed ? "failed" : undefined,
    covers: task.covers.length > 0 ? undefined : "none",
  });
  return ["###", task.imported ? "[x]" : "[ ]", ...(bare ? [task.id] : []), ...tags].join(" ");
}

/** Text that would be read as part of the plan's own structure is set in a quotation. */
function shielded(text: string): string {
  return staysText(text) ? text : quote(text).join("\n");
}

function staysText(text: string): boolean {
  if (!text || text !== text.trim() || text.startsWith(">")) return false;
  const lines = text.split("\n");
  // An open fence or comment would swallow the heading that is put after it here.
  const blocks = parseBlocks([...lines, "", "# end"]);
  const headings = blocks.filter(({ type }) => type === "heading");
  return headings.length === 1 && headings[0]?.start === lines.length + 1 && readTaskBody(lines).detail === text;
}
