import { type Document, type Edit, LINE_END, view } from "../document.ts";
import { Damage } from "../limits.ts";
import { type Block, parseBlocks, trimmed } from "./blocks.ts";
import { type Frontmatter, readFrontmatter } from "./frontmatter.ts";

/** A document read as Markdown. */
export interface Page {
  /** The frontmatter's lines are blank here. */
  lines: string[];
  blocks: Block[];
  frontmatter: Frontmatter;
  title?: string;
}

/** A heading or list item that begins with a checkbox. Its `text` is what follows the box. */
export interface Box extends Block {
  done: boolean;
}

const BOX = /\[([ \u00A0xX✓✔✅~/!?>-]?)\](?=\s|$|(?<=[ xX]\])[^([:])/;
const LEADING_BOX = new RegExp(`^${BOX.source}`);
const BOX_LINE = new RegExp(`^\\s*(?:#+|[-*+]|\\d+[.)])\\s+${BOX.source}`);
const isTick = (mark = "") => /[xX✓✔✅]/.test(mark);

export const pageOf = view((document): Page => {
  const lines = document.text.split(LINE_END);
  const frontmatter = readFrontmatter(lines);
  lines.fill("", frontmatter.start, frontmatter.end);
  const blocks = parseBlocks(lines);
  refuseHiddenTasks(lines, blocks.at(-1));
  const { name, title } = frontmatter.fields;
  const heading = blocks.find((block) => block.level === 1 && !boxOf(block))?.text;
  return { lines, blocks, frontmatter, title: [name, title, heading].find((text) => typeof text === "string") };
});

/** A fence or comment that is never closed would silently swallow every task after it. */
function refuseHiddenTasks(lines: string[], last?: Block): void {
  if (last?.type !== "fence" || last.depth > 0) return;
  const inside = lines.slice(last.start + 1, last.end).filter((line) => line.trim());
  const comment = last.text === "<!--";
  const closed = comment ? inside.at(-1)?.includes("-->") : inside.at(-1)?.trim().startsWith(last.text);
  if (closed || !inside.some(hasBox)) return;
  throw new Damage(
    `This ${comment ? "comment" : "code fence"} is never closed, and hides the tasks after it.`,
    last.start + 1,
  );
}

function hasBox(line: string): boolean {
  return BOX_LINE.test(line);
}

export function boxOf(block: Block): Box | undefined {
  const box = block.type === "item" || block.type === "heading" ? LEADING_BOX.exec(block.text) : null;
  return box ? { ...block, done: isTick(box[1]), text: block.text.slice(box[0].length).trim() } : undefined;
}

/** The wanted checkbox items, but not those inside another: they belong to it. */
export function boxItems(blocks: Block[], wanted: (box: Box) => boolean = () => true): Box[] {
  const boxes: Box[] = [];
  for (const block of blocks) {
    if (block.type !== "item" || block.start < (boxes.at(-1)?.end ?? 0)) continue;
    const box = boxOf(block);
    if (box && wanted(box)) boxes.push(box);
  }
  return boxes;
}

/** An item's lines after its first paragraph. */
export function linesUnder(lines: string[], item: Block): { start: number; lines: string[] } {
  const start = item.start + item.text.split("\n").length;
  return { start, lines: lines.slice(start, item.end) };
}

/** The text outside these ranges of lines, which are in order. */
export function textOutside(lines: string[], ranges: Array<{ start: number; end: number }>): string {
  const starts = [0, ...ranges.map(({ end }) => end)];
  const pieces = starts.map((start, index) => trimmed(lines.slice(start, ranges[index]?.start)));
  return pieces.filter(Boolean).join("\n\n");
}

/** The edit that sets the checkbox on a line, if it has one and that differs. */
export function setBox(document: Document, line: number, done: boolean | undefined): Edit[] {
  const box = BOX.exec(pageOf(document).lines[line] ?? "");
  if (!box || done === undefined || done === isTick(box[1])) return [];
  const start = (document.starts[line] ?? 0) + box.index + 1;
  return [{ start, end: start + (box[1]?.length ?? 0), text: done ? "x" : " " }];
}

/** Returns the function that sets an item's checkbox. A tick also goes to the boxes inside it. */
export function itemMarker(document: Document): (item: Block, done: boolean | undefined) => Edit[] {
  const boxes = new Set(pageOf(document).blocks.flatMap((block) => (boxOf(block) ? [block.start] : [])));
  return ({ start, end }, done) => {
    const lines = Array.from({ length: done ? end - start : 1 }, (_, index) => start + index);
    return lines.filter((line) => boxes.has(line)).flatMap((line) => setBox(document, line, done));
  };
}
