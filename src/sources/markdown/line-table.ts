import type { StateBlock } from "markdown-it";

type Column = "bMarks" | "eMarks" | "tShift" | "sCount" | "bsCount";
export type LineTable = Record<Column, Int32Array> & Pick<StateBlock, "src" | "lineMax">;

const TAB_STOP = 4;

/**
 * The parser's own table of lines: where each begins and ends, and its indent in characters and in columns. The parser
 * would grow five plain arrays, at ten times the memory.
 */
export function lineTable(lines: string[]): LineTable {
  // Text copied from a web page has no-break spaces where Markdown needs plain ones.
  const src = lines.join("\n").replaceAll("\u00A0", " ");
  const length = lines.length + 1;
  const cells = new Int32Array(5 * length);
  const column = (index: number): Int32Array => cells.subarray(index * length, (index + 1) * length);
  const [bMarks, eMarks, tShift, sCount, bsCount] = [column(0), column(1), column(2), column(3), column(4)];
  let [line, start] = [0, 0];
  for (; line < lines.length; line += 1) {
    let [at, indent] = [start, 0];
    for (; src[at] === " " || src[at] === "\t"; at += 1) indent += src[at] === " " ? 1 : TAB_STOP - (indent % TAB_STOP);
    // What follows the last line end is a line only if it says something.
    if (at === src.length) break;
    const end = start + (lines[line] as string).length;
    bMarks[line] = start;
    eMarks[line] = end;
    tShift[line] = at - start;
    sCount[line] = indent;
    start = end + 1;
  }
  bMarks[line] = src.length;
  eMarks[line] = src.length;
  return { src, lineMax: line, bMarks, eMarks, tShift, sCount, bsCount };
}
