import { decodeXML } from "entities/decode";
import { Parser } from "htmlparser2";
import type { Document } from "../document.ts";
import { MAX_DEPTH, MAX_PARTS, tooDeep, tooMany } from "../limits.ts";
import { dedent } from "../values.ts";

/** Offsets are into the document: `start` to `end` with its tags, `from` to `to` without. */
export interface Element {
  /** In lower case, with underscores for dashes. */
  name: string;
  attributes: Record<string, string>;
  children: Element[];
  start: number;
  from: number;
  to: number;
  end: number;
  /** Whether its own closing tag ended it. */
  closed: boolean;
}

export const FEATURE_TAG = /^feature(?:_(.+)|(\d+))?$/;
const TAG = /<(?:\/?([\p{L}_][\p{L}\p{N}_.:&-]*)(?:\s[^<>]*)?\/?>|!--|!\[CDATA\[|\?xml)?/gu;
const plainName = (name: string) => name.toLowerCase().replaceAll("-", "_");

/** The elements of loose XML, under a nameless root. */
export function parseElements(document: Document): Element {
  if (document.text.split("<", MAX_PARTS + 1).length > MAX_PARTS) throw tooMany("tags", MAX_PARTS);
  const text = withoutFalseTags(document.text);
  const element = (name: string, start: number, from: number, attributes = {}): Element => ({
    name,
    attributes,
    children: [],
    start,
    from,
    to: text.length,
    end: text.length,
    closed: false,
  });
  const root = element("", 0, 0);
  const open = [root];
  const tagStart = () => text.lastIndexOf("<", parser.endIndex);
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        const child = element(plainName(name), tagStart(), parser.endIndex + 1, attributes);
        open.at(-1)?.children.push(child);
        if (open.push(child) > MAX_DEPTH + 1) throw tooDeep(document.lineAt(child.start));
      },
      onclosetag(_, implied) {
        const last = open.pop();
        if (!last || parser.endIndex >= text.length) return;
        const empty = text[last.from - 2] === "/";
        last.closed = empty || !implied;
        last.to = empty ? last.from : tagStart();
        last.end = empty || implied ? last.to : text.indexOf(">", last.to) + 1;
      },
    },
    { xmlMode: true, lowerCaseTags: true, lowerCaseAttributeNames: true },
  );
  parser.end(text);
  return root;
}

/** Blanks each `<` that opens no tag, as in `<100ms` or `Vec<String>`. Offsets stay, and text is cut from the original. */
function withoutFalseTags(text: string): string {
  const closed = new Set<string>();
  for (const [tag, name] of text.matchAll(TAG)) if (name && tag[1] === "/") closed.add(plainName(name));
  const lastCommentEnd = text.lastIndexOf("-->");
  return text.replace(TAG, (tag: string, written: string | undefined, offset: number) => {
    const name = plainName(written ?? "");
    const structural = FEATURE_TAG.test(name) || /^(project_specification|core_features)$/.test(name);
    const alone = () => /(^|\n)[ \t]*$/.test(text.slice(Math.max(0, offset - 80), offset));
    const real = written
      ? closed.has(name) || (structural && alone())
      : tag !== "<" && (tag !== "<!--" || offset < lastCommentEnd);
    return real ? tag : ` ${tag.slice(1)}`;
  });
}

/** A stretch of the document as text for a reader: no comments or shared indentation, and entities resolved. */
export function textBetween(document: Document, start: number, end: number): string {
  const [first = "", ...rest] = withoutComments(document.text.slice(start, end))
    .replace(/<!\[CDATA\[|\]\]>/g, "")
    .split(/\r\n?|\n/);
  const lines = [first.trim(), ...dedent(rest)].map((line) => line.trimEnd());
  return decodeXML(lines.join("\n").trim());
}

function withoutComments(text: string): string {
  const [before = "", ...pieces] = text.split("<!--");
  return (
    before +
    pieces.map((piece) => (piece.includes("-->") ? piece.slice(piece.indexOf("-->") + 3) : `<!--${piece}`)).join("")
  );
}

/** The text from `start` to `end` around these elements, which are in order. */
export function textAround(document: Document, start: number, end: number, elements: Element[]): string {
  const starts = [start, ...elements.map((element) => element.end)];
  const pieces = starts.map((from, index) => textBetween(document, from, elements[index]?.start ?? end));
  return pieces.filter(Boolean).join("\n");
}

export function descendants(element: Element, found: Element[] = []): Element[] {
  for (const child of element.children) {
    found.push(child);
    descendants(child, found);
  }
  return found;
}
