// Lines for a terminal. Style is kept apart from text until the last moment, so no text can bring its own.
import { styleText } from "node:util";
import measure from "fast-string-truncated-width";
import { plain } from "../output.ts";

export type Tone = "bold" | "dim" | "green" | "yellow" | "red" | "cyan" | "magenta";
export type Span = string | [tone: Tone | Tone[], text: string];
export type Line = Span[];

const textOf = (span: Span): string => (typeof span === "string" ? span : span[1]);
const withText = (span: Span, text: string): Span => (typeof span === "string" ? text : [span[0], text]);
const flat = (text: string): string => plain(text).replace(/[\n\t\u2028\u2029]+/g, " ");

/** In columns: two for a wide character. */
export function widthOf(line: Line): number {
  return line.reduce((sum: number, span) => sum + measure(flat(textOf(span))).width, 0);
}

/** At most so wide, with an ellipsis where it is cut. */
export function cut(line: Line, columns: number): Line {
  if (widthOf(line) <= columns) return line;
  const kept: Line = [];
  let room = columns - 1;
  for (const span of room < 0 ? [] : line) {
    const width = widthOf([span]);
    if (width > room) return [...kept, withText(span, `${head(flat(textOf(span)), room)}…`)];
    kept.push(span);
    room -= width;
  }
  return kept;
}

function head(text: string, columns: number): string {
  let kept = "";
  for (const character of text) {
    if (measure(kept + character).width > columns) break;
    kept += character;
  }
  return kept;
}

/** Exactly so wide. */
export function cell(line: Line, columns: number): Line {
  const kept = cut(line, columns);
  return [...kept, " ".repeat(Math.max(0, columns - widthOf(kept)))];
}

/** `right` ends at the edge, and `left` gives way to it. */
export function spread(left: Line, right: Line, columns: number): Line {
  return [...cell(left, columns - widthOf(right) - 2), "  ", ...right];
}

/** All of `body`, on as many lines as it takes, each indented as far as `lead` reaches. */
export function hang(lead: Line, body: Span, columns: number): Line[] {
  const indent = widthOf(lead);
  const parts = plain(textOf(body))
    .split("\n")
    .flatMap((text) => wrap(text, Math.max(20, columns - indent)));
  return parts.map((part, row) => [...(row === 0 ? lead : [" ".repeat(indent)]), withText(body, part)]);
}

/** Between words where it can. The wrapping libraries load Unicode tables that would slow every `status` down. */
function wrap(text: string, columns: number): string[] {
  if (!Number.isFinite(columns)) return [text];
  const parts: string[] = [];
  for (let rest = text; ; ) {
    const fits = head(rest, columns).length;
    if (fits === rest.length) return [...parts, rest];
    const space = rest.lastIndexOf(" ", fits);
    parts.push(rest.slice(0, space > 0 ? space : fits));
    rest = rest.slice(space > 0 ? space + 1 : fits);
  }
}

export function joined(parts: Array<Span | false | undefined>): Line {
  const present = parts.filter((part): part is Span => Boolean(part));
  return present.flatMap((part, index): Line => (index === 0 ? [part] : [["dim", " · "], part]));
}

export function paint(line: Line, coloured: boolean): string {
  const style = (span: Span): string => {
    const text = flat(textOf(span));
    return coloured && typeof span !== "string" && text ? styleText(span[0], text, { validateStream: false }) : text;
  };
  return line.map(style).join("").trimEnd();
}
