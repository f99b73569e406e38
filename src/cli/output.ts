import { stripVTControlCharacters } from "node:util";
import { writeAbove } from "./view/foot.ts";

/** Text from users and agents stays text: it cannot move the cursor, set a title or reverse a line. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** A result, on standard output. */
export function say(text: string): void {
  writeAbove(process.stdout, `${plain(text)}\n`);
}

/** Progress or an error, on standard error. */
export function tell(text: string): void {
  writeAbove(process.stderr, `${plain(text)}\n`);
}

export function printJson(value: unknown): void {
  // JSON escapes the first block of control characters, but not the second, which terminals obey too.
  const text = JSON.stringify(value).replace(/[\u007f-\u009f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
  writeAbove(process.stdout, `${text}\n`);
}

/** Rows, with every column but the last padded to its widest cell. */
export function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  const pad = (row: string[]): string[] =>
    row.map((cell, column) => (column === row.length - 1 ? cell : cell.padEnd(widths[column] ?? 0)));
  return rows.map((row) => pad(row).join("  ").trimEnd()).join("\n");
}
