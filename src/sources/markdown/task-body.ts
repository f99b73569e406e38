import { type Block, parseBlocks } from "./blocks.ts";
import { type Listed, readListed } from "./criteria-list.ts";
import { boxOf, textOutside } from "./page.ts";
import { decoded, encoded } from "./tags.ts";

export interface TaskBody {
  /** The body without its criteria and paths. */
  detail: string;
  listed: Listed[];
  paths: string[];
}

const NAMES = "done(?: when)?|definition of done|(?:acceptance |success |done )?criteria|acceptance";
const LABEL = new RegExp(`^ {0,3}[*_]{0,2}(?:${NAMES})(?:[*_]{0,2} ?[:：](?:[*_]{2}(?!\\S))?|[*_]{0,2}\\s*$)`, "i");
const PATHS = /^\*\*Paths\*\*: `[^`]*`(?:, `[^`]*`)*\s*$/i;

/** Finds a task's criteria: what follows a label such as `**Done**:`, or else its checkboxes. */
export function readTaskBody(lines: string[]): TaskBody {
  const blocks = parseBlocks(lines).filter(({ depth }) => depth === 0);
  const taken: Array<{ start: number; end: number }> = [];
  const listed: Listed[] = [];
  let paths: string[] = [];
  const labels = blocks.map(labelIn);
  const labelled = labels.some(Boolean);
  let underLabel = false;
  for (const [index, block] of blocks.entries()) {
    const label = labels[index];
    const next = blocks[index + 1];
    if (block.type === "item" && (underLabel || (!labelled && boxOf(block)))) {
      listed.push(readListed(lines, block));
      taken.push(block);
      continue;
    }
    underLabel = !!label;
    if (label) {
      // A bare label, or one that ends in a colon, introduces the block after it.
      const introduces = !label.text || label.text.endsWith(":");
      const end =
        introduces && next && ["paragraph", "fence"].includes(next.type) && !labels[index + 1] ? next.end : block.end;
      const text = [label.text, ...lines.slice(block.end, end)].join("\n").trim();
      if (text && !(introduces && next?.type === "item"))
        listed.push({ criterion: { id: "", text }, line: label.line });
      if (!label.text || !introduces || next?.type !== "item") taken.push({ start: label.line, end });
    } else if (block.type === "paragraph" && PATHS.test(block.text) && block.start >= (taken.at(-1)?.end ?? 0)) {
      paths = block.text.split("`").flatMap((part, position) => (position % 2 ? [decoded(part)] : []));
      taken.push(block);
    }
  }
  return { detail: textOutside(lines, taken), listed, paths };
}

export function renderPaths(paths: string[]): string {
  return `**Paths**: ${paths.map((path) => `\`${encoded(path, /[%`]|[^\S ]/g)}\``).join(", ")}`;
}

function labelIn(block: Block): { line: number; text: string } | undefined {
  if (block.type !== "paragraph" && block.type !== "heading") return undefined;
  const lines = block.text.split("\n");
  const index = lines.findIndex((line) => LABEL.test(line));
  if (index < 0) return undefined;
  const words = lines.slice(index).map((line, offset) => (offset ? line : line.replace(LABEL, "")).trim());
  return { line: block.start + index, text: words.join(" ").trim() };
}
