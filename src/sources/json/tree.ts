import { type Node, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { type Document, view } from "../document.ts";
import { Damage, MAX_DEPTH, MAX_ITEMS, MAX_PARTS, tooDeep, tooMany } from "../limits.ts";

const OPTIONS = { allowTrailingComma: true };
const OPENING = /^[ \t]*(?:\{\s*(?:["'}]|\/[/*]|$(?!\n))|\[\s*(?:[{"]|\[\s*[[{"]|\][ \t]*$|\/[/*]))/m;

const CAUSES: Record<string, string> = {
  CommaExpected: "a comma is missing",
  ColonExpected: "a colon is missing",
  ValueExpected: "a value is missing",
  PropertyNameExpected: "a key in double quotes is missing",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  UnexpectedEndOfString: "a string has no closing quote",
  EndOfFileExpected: "there is more text after its end",
  InvalidSymbol: "there is text outside double quotes",
};

/** The document as JSON with offsets, or nothing if it is not meant to be JSON. */
export const jsonOf = view((document): Node | undefined => {
  const whole = document.text.trimEnd();
  const body = whole.endsWith("\n```") && /^\s*```/.test(whole) ? whole.slice(0, -3) : whole;
  const start = jsonStart(body, /\.jsonc?$/i.test(document.name));
  if (start === undefined) return undefined;
  const text = " ".repeat(start) + body.slice(start);
  refuseDamage(document, text);
  return parseTree(text, [], OPTIONS);
});

/** A title or a fence may stand above it, but then it has to end like JSON, or it is prose with an example. */
function jsonStart(text: string, namedJson: boolean): number | undefined {
  const blank = text.length - text.trimStart().length;
  const top = text.slice(blank, blank + 2000);
  const opening = top.search(OPENING);
  if (opening === 0) return blank;
  const above = top.slice(0, opening).match(/\S.*/g) ?? [];
  const isTitle = above.length <= 3 && !above.some((line) => /^(---|[[{<]|\/\*)|\[.\]/.test(line));
  if (opening > 0 && isTitle && (namedJson || /[\]}]/.test(text.trimEnd().slice(-1)))) return blank + opening;
  return namedJson ? 0 : undefined;
}

/** Runs before the tree is built, so that a file past the limits costs no memory and overflows no stack. */
function refuseDamage(document: Document, text: string): void {
  const counts: number[] = [];
  let values = 0;
  const value = (offset: number) => {
    if (++values > MAX_PARTS) throw tooMany("values", MAX_PARTS);
    const count = (counts.pop() ?? 0) + 1;
    if (count > MAX_ITEMS) throw tooMany("items", MAX_ITEMS, document.lineAt(offset));
    counts.push(count);
  };
  const begin = (offset: number) => {
    value(offset);
    if (counts.push(0) > MAX_DEPTH + 1) throw tooDeep(document.lineAt(offset));
  };
  const end = () => void counts.pop();
  visit(
    text,
    {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end,
      onArrayEnd: end,
      onLiteralValue: (_, offset) => value(offset),
      onError(code, offset) {
        const name = printParseErrorCode(code);
        const cause = CAUSES[name] ?? name.replace(/\B[A-Z]/g, " $&").toLowerCase();
        throw new Damage(`The file is not valid JSON: ${cause}.`, document.lineAt(offset));
      },
    },
    OPTIONS,
  );
}
