// Text from users and agents stays text in Markdown: no markup, HTML, link, mention or issue reference comes of it.
import { stripVTControlCharacters } from "node:util";
import { clip } from "../core/text.ts";

/** It does not show, and it keeps a forge from seeing a mention, a reference or an address. */
const JOINER = "\u2060";
const LINES = 12;

/** On one line. */
export function text(value: string, most = 600): string {
  return oneLine(value, most)
    .replace(/[\\`*_[\]<>|~&$]/g, "\\$&")
    .replace(/^[-+#=]|(?<=^\d+)[.)](?= |$)/, "\\$&")
    .replace(/@(?=\w)|#(?=\d)|:(?=\/\/)|\bwww(?=\.)|\bGH(?=-\d)/gi, `$&${JOINER}`);
}

/** Its first few lines, for an item of a nested list. */
export function lines(value: string): string {
  const all = clip(value, 1500)
    .split("\n")
    .map((line) => text(line, 1000))
    .filter(Boolean);
  return [...all.slice(0, LINES), ...(all.length > LINES ? ["…"] : [])].join("  \n    ");
}

export function code(value: string): string {
  const line = oneLine(value, 300);
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const gap = fence.length > 1 || line === "" ? " " : "";
  return fence + gap + line + gap + fence;
}

/** Cells come from `text`, or from Slipway itself. */
export function table(head: string[], rows: Array<Array<string | number>>): string {
  if (rows.length === 0) return "";
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

function oneLine(value: string, most: number): string {
  const shown = stripVTControlCharacters(value.slice(0, 4 * most)).replace(/\s+/g, " ");
  return clip(shown.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "").trim(), most);
}
