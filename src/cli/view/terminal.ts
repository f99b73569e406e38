import { writeAbove } from "./foot.ts";
import { type Line, paint } from "./line.ts";

/** Past this, a time at the right edge is too far from its row. */
const WIDEST = 120;

export function canRedraw(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== "dumb" && !process.env.CI;
}

/** Node reads NO_COLOR, FORCE_COLOR and TERM. */
export function hasColours(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && stream.hasColors();
}

/** A file or a pipe has no edge. The last column stays empty, since terminals disagree on where that leaves the cursor. */
export function columnsOf(stream: NodeJS.WriteStream): number {
  return stream.isTTY ? Math.min(WIDEST, (stream.columns || 80) - 1) : Number.POSITIVE_INFINITY;
}

export function print(stream: NodeJS.WriteStream, lines: Line[]): void {
  const coloured = hasColours(stream);
  writeAbove(stream, lines.map((line) => `${paint(line, coloured)}\n`).join(""));
}
