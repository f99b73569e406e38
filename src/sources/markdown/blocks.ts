import MarkdownIt, { type StateBlock } from "markdown-it";
import { MAX_DEPTH, MAX_PARTS, tooDeep, tooMany } from "../limits.ts";
import { lineTable } from "./line-table.ts";

type Token = StateBlock["tokens"][number];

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
parser.block.ruler.before("code", "limits", beforeEachBlock);
parser.block.ruler.before("fence", "comment", skipComment, { alt: ["paragraph"] });

/** Tokens are large, so they are turned into blocks and dropped as the parser goes. */
function beforeEachBlock(state: StateBlock, line: number): boolean {
  const outline = state.env.outline as Outline;
  outline.drain(state.tokens);
  if (state.level > 2 * MAX_DEPTH) throw tooDeep(line + 1);
  if (outline.taken > MAX_PARTS) throw tooMany("pieces of Markdown", MAX_PARTS, line + 1);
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
  const tokens: Token[] = [];
  const outline = new Outline();
  const state = Object.assign(new parser.block.State("", parser, { outline }, tokens), lineTable(lines));
  parser.block.tokenize(state, 0, state.lineMax);
  outline.drain(tokens);
  return outline.blocks;
}

class Outline {
  readonly blocks: Block[] = [];
  taken = 0;
  /** The items and the quotation that are open. The parser sets a token's end only as it closes. */
  readonly #open: Array<{ token: Token; block: Block }> = [];
  /** The count at the last item's own token. Its words, if it has any, come two later. */
  #itemAt = Number.NaN;

  drain(tokens: Token[]): void {
    for (const token of tokens) this.#take(token);
    tokens.length = 0;
  }

  #take(token: Token): void {
    this.taken++;
    const inner = this.#open.at(-1);
    if (inner?.token.map && token.level === inner.token.level) {
      inner.block.end = inner.token.map[1];
      this.#open.pop();
      return;
    }
    if (inner?.token.tag === "blockquote") return;
    if (token.type === "inline") {
      for (const block of this.blocks.slice(this.taken === this.#itemAt + 2 ? -2 : -1)) block.text = token.content;
      return;
    }
    const type = TYPES[token.type];
    if (!type || !token.map) return;
    const [start, end] = token.map;
    const last = this.blocks.at(-1);
    // Rules only keep other blocks apart, so a row of them is one.
    if (type === "rule" && last?.type === "rule" && last.depth === this.#open.length) {
      last.end = end;
      return;
    }
    const level = type === "heading" ? Number(token.tag.slice(1)) : 0;
    const block = { type, start, end, depth: this.#open.length, level, text: type === "fence" ? token.markup : "" };
    this.blocks.push(block);
    if (type === "item") this.#itemAt = this.taken;
    if (type === "item" || token.tag === "blockquote") this.#open.push({ token, block });
  }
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
