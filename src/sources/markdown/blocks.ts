import MarkdownIt, { type StateBlock } from "markdown-it";
import { MAX_DEPTH, MAX_PARTS, tooDeep, tooMany } from "../limits.ts";

/** Lines count from 0, and `end` is the line after the block. */
export interface Block {
  type: "heading" | "paragraph" | "item" | "rule" | "fence" | "other";
  start: number;
  end: number;
  /** How many list items enclose it. */
  depth: number;
  /** Of a heading. */
  level: number;
  /** A heading's words, a fence's marker, or the first paragraph of an item. */
  text: string;
}

const TYPES: Record<string, Block["type"]> = {
  heading_open: "heading",
  paragraph_open: "paragraph",
  list_item_open: "item",
  hr: "rule",
  fence: "fence",
  blockquote_open: "other",
  code_block: "other",
};

// Each level of a list is two levels to the parser: the list and its item.
const parser = new MarkdownIt({ maxNesting: 2 * MAX_DEPTH + 10 }).disable(["table", "reference"]);
parser.block.ruler.before("code", "limits", enforceLimits);
parser.block.ruler.before("fence", "comment", skipComment, { alt: ["paragraph"] });

function enforceLimits(state: StateBlock, line: number): boolean {
  if (state.level > 2 * MAX_DEPTH) throw tooDeep(line + 1);
  if (state.tokens.length > MAX_PARTS) throw tooMany("pieces of Markdown", MAX_PARTS, line + 1);
  return false;
}

/** Comments hide what is in them. Other HTML does not: people put lists straight under a `<summary>`. */
function skipComment(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  const textOf = (line: number) =>
    state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);
  if (!textOf(start).startsWith("<!--")) return false;
  if (silent) return true;
  let last = start;
  while (last < end - 1 && !textOf(last).includes("-->")) last++;
  state.line = last + 1;
  Object.assign(state.push("fence", "", 0), { map: [start, state.line], markup: "<!--" });
  return true;
}

/** The blocks in order. What a quotation holds is left out: it is never a task. */
export function parseBlocks(lines: string[]): Block[] {
  const tokens: StateBlock["tokens"] = [];
  // Text copied from a web page has no-break spaces where Markdown needs plain ones.
  parser.block.parse(lines.join("\n").replaceAll("\u00A0", " "), parser, {}, tokens);
  const blocks: Block[] = [];
  let [depth, quotes] = [0, 0];
  for (const [index, token] of tokens.entries()) {
    const type = TYPES[token.type];
    if (type && token.map && quotes === 0) {
      const inline = tokens[index + (type === "item" ? 2 : 1)];
      const words = inline?.type === "inline" ? inline.content : "";
      const [start, end] = token.map;
      const level = type === "heading" ? Number(token.tag.slice(1)) : 0;
      blocks.push({ type, start, end, depth, level, text: type === "fence" ? token.markup : words });
    }
    if (token.tag === "li") depth += token.nesting;
    if (token.tag === "blockquote") quotes += token.nesting;
  }
  return blocks;
}

/** The lines as one text, without blank lines or rules at either end. */
export function trimmed(lines: string[]): string {
  const says = (line: string) => !/^(?:-{3,}|\*{3,}|_{3,})?$/.test(line.trim());
  const kept = lines.slice(Math.max(lines.findIndex(says), 0), lines.findLastIndex(says) + 1);
  // A quotation is kept to the letter.
  return kept.at(-1)?.startsWith(">") ? kept.join("\n") : kept.join("\n").trimEnd();
}

export function quote(text: string): string[] {
  return text.split("\n").map((line) => (line ? `> ${line}` : ">"));
}

/** The text inside, if all of it is one quotation. */
export function unquote(text: string): string | undefined {
  const lines = text.split("\n");
  return lines.every((line) => line.startsWith(">"))
    ? lines.map((line) => line.replace(/^> ?/, "")).join("\n")
    : undefined;
}
