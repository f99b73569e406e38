import type { Criterion } from "../../core/work.ts";
import type { Document, Edit } from "../document.ts";
import type { Format, Progress, Reading } from "../format.ts";
import { MAX_ITEMS, tooMany } from "../limits.ts";
import { type Block, unquote } from "../markdown/blocks.ts";
import { type Listed, readListed } from "../markdown/criteria-list.ts";
import { type Box, boxItems, boxOf, linesUnder, type Page, pageOf, setBox, textOutside } from "../markdown/page.ts";
import { readSprintTask, type SprintTask } from "../markdown/sprint-task.ts";
import { TASK_TAGS, takeTags } from "../markdown/tags.ts";
import { dedent, positive } from "../values.ts";

/** The heading over the criteria that no task covers. */
export const OTHER_CRITERIA = "Criteria without a task";

/** `sprint.md` with a checkbox heading for each task. */
export const sprintHeadings: Format = (document) => {
  if (!/^ {0,3}#{1,6}[ \t\u00A0]+\[.?\]/m.test(document.text)) return undefined;
  const boxes = headingBoxes(pageOf(document));
  return boxes.length > 0 ? readSprint(document, boxes) : undefined;
};

/** The older `sprint.md`, of bullets with `[id: x]`. */
export const sprintBullets: Format = (document) => {
  const boxes = boxItems(pageOf(document).blocks);
  const tagged = boxes.map(({ text }) => takeTags(text, TASK_TAGS).tags).some((tags) => tags.id ?? tags.depends);
  return tagged ? readSprint(document, boxes) : undefined;
};

/** A task runs up to the next task, or to a heading that outranks its own. */
function headingBoxes({ blocks, lines }: Page): Box[] {
  const boxes: Box[] = [];
  let open: Box | undefined;
  for (const block of blocks) {
    if (block.type !== "heading" || block.depth > 0 || block.end - block.start > 1) continue;
    const box = boxOf(block);
    if (open && (box || block.level < open.level)) {
      open.end = block.start;
      open = undefined;
    }
    if (!box) continue;
    open = { ...box, end: lines.length };
    boxes.push(open);
  }
  return boxes;
}

function readSprint(document: Document, boxes: Box[]): Reading {
  if (boxes.length > MAX_ITEMS) throw tooMany("items", MAX_ITEMS);
  const page = pageOf(document);
  const { fields, problem } = page.frontmatter;
  const read = boxes.map((box) => {
    const body = linesUnder(page.lines, box);
    return readSprintTask(box, box.type === "item" ? { ...body, lines: dedent(body.lines) } : body);
  });
  const others = otherCriteria(page);
  const framing = page.blocks.filter(
    (block) => block.type === "heading" && new RegExp(`^(context|tasks|${OTHER_CRITERIA})$`, "i").test(block.text),
  );
  const context = textOutside(page.lines, outermost([...boxes, ...others, ...framing]));
  const listed = others.map((item) => readListed(page.lines, item)).filter(({ criterion }) => criterion.id);
  return {
    format: "sprint",
    entry: "develop",
    title: page.title,
    context: unquote(context) ?? context,
    tasks: read.map(({ task }) => task),
    criteria: inOrder(criteriaOf(read, listed), fields.criteria_order),
    entries: read.map(({ box, task }) => ({ id: task.id, line: box.start + 1, done: box.done })),
    approved: /^(true|yes)$/i.test(String(fields.approved)),
    budgetUsd: positive(fields.max_budget_usd),
    maxAttempts: positive(fields.max_task_attempts),
    problems: [...(problem ? [problem] : []), ...read.flatMap(({ problems }) => problems)],
    mark: (progress) => markSprint(document, read, progress),
  };
}

function otherCriteria({ blocks }: Page): Block[] {
  const top = blocks.filter(({ depth }) => depth === 0);
  const heading = top.findIndex(({ type, text }) => type === "heading" && text === OTHER_CRITERIA);
  const end = top.findIndex(({ type }, index) => index > heading && type !== "item");
  return heading < 0 ? [] : top.slice(heading + 1, end < 0 ? undefined : end);
}

function outermost(blocks: Block[]): Block[] {
  const kept: Block[] = [];
  for (const block of blocks.toSorted((a, b) => a.start - b.start)) {
    if (block.start >= (kept.at(-1)?.end ?? 0)) kept.push(block);
  }
  return kept;
}

/** A criterion counts as ticked once every task that covers it is. */
function criteriaOf(read: SprintTask[], others: Listed[]): Criterion[] {
  const wanted = new Set(read.flatMap(({ task }) => (task.imported ? [] : task.covers)));
  const written = read.flatMap(({ listed }) => listed).filter(({ reference }) => !reference);
  return [
    ...written.map(({ criterion, open }) =>
      open || wanted.has(criterion.id) ? criterion : { ...criterion, imported: true },
    ),
    ...others.map(({ criterion }) => criterion),
  ];
}

function inOrder(criteria: Criterion[], order: unknown): Criterion[] {
  const ranks = new Map(Array.isArray(order) ? order.map((id, index) => [String(id), index]) : []);
  const rank = ({ id }: Criterion) => ranks.get(id) ?? ranks.size;
  return criteria.toSorted((a, b) => rank(a) - rank(b));
}

function markSprint(document: Document, read: SprintTask[], progress: Progress): Edit[] {
  const edits = read.flatMap(({ box, task, listed }) => {
    const done = progress.task(task);
    const boxes = listed.filter(({ hasBox }) => hasBox);
    return [
      ...setBox(document, box.start, done),
      ...(done ? replaceIn(document, box.start, box.start + 1, / ?\[status: ?failed\]/i, "") : []),
      ...boxes.flatMap(({ criterion, line }) =>
        setBox(document, line, done || progress.criterion(criterion.id)?.passes),
      ),
    ];
  });
  const { start, end } = pageOf(document).frontmatter;
  const finished = edits.length > 0 && read.every(({ task }) => progress.task(task) ?? task.imported);
  const status = /(?<=^status: ["']?)(pending|active|stuck)\b/im;
  return finished ? [...edits, ...replaceIn(document, start, end, status, "completed")] : edits;
}

function replaceIn(document: Document, startLine: number, endLine: number, pattern: RegExp, text: string): Edit[] {
  const offset = document.starts[startLine] ?? 0;
  const match = pattern.exec(document.text.slice(offset, document.starts[endLine]));
  return match ? [{ start: offset + match.index, end: offset + match.index + match[0].length, text }] : [];
}
