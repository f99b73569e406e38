import type { Format } from "../format.ts";
import { contentId, idMaker } from "../ids.ts";
import { MAX_ITEMS, tooMany } from "../limits.ts";
import { placeItems } from "../markdown/items.ts";
import { type Box, boxItems, itemMarker, pageOf, textOutside } from "../markdown/page.ts";
import { compact, unlessEmpty } from "../values.ts";

/** Any Markdown with checkboxes. Each is a criterion, and what is nested in it gives its steps. */
export const todo: Format = (document) => {
  const page = pageOf(document);
  const boxes = boxItems(page.blocks, ({ text }) => text !== "");
  if (boxes.length === 0) return undefined;
  if (boxes.length > MAX_ITEMS) throw tooMany("items", MAX_ITEMS);
  const context = textOutside(page.lines, boxes);
  if (isAside(boxes, context, page.lines)) return undefined;

  const unique = idMaker();
  const read = placeItems(page, boxes).map(({ box, text, steps, headings }) => {
    const category = headings.at(-1)?.text.slice(0, 200);
    const id = unique(contentId({ text }));
    return { box, criterion: compact({ id, text, steps: unlessEmpty(steps), category, imported: box.done }) };
  });
  return {
    format: "todo",
    entry: "plan",
    title: page.title,
    context,
    criteria: read.map(({ criterion }) => criterion),
    entries: read.map(({ box, criterion }) => ({ id: criterion.id, line: box.start + 1, done: box.done })),
    mark(progress) {
      const setItem = itemMarker(document);
      return read.flatMap(({ box, criterion }) => setItem(box, progress.criterion(criterion.id)?.passes));
    },
  };
};

/** A short, unused checklist in a long spec is not the work: building only that would leave the spec out. */
function isAside(boxes: Box[], context: string, lines: string[]): boolean {
  const listed = boxes.reduce((sum, { start, end }) => sum + lines.slice(start, end).join("").length, 0);
  return !boxes.some(({ done }) => done) && context.length > 2000 && context.length > 10 * listed;
}
