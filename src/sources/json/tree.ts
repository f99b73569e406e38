import { type Node, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { type Document, view } from "../document.ts";
import { Damage, MAX_DEPTH, MAX_ITEMS, MAX_PARTS, tooDeep, tooMany } from "../limits.ts";

const OPTIONS = { allowTrailingComma: true };
const OPENING = /^[ \t]*(?:\{\s*(?:["'}]|\/[/*]|$(?!\n))|\[\s*(?:[{"]|\[\s*[[{"]|\](?!\s*\w)|\/[/*]))/m;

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
  const start = jsonStart(document);
  if (start === undefined) return undefined;
  const text = " ".repeat(start) + document.text.slice(start);
  refuseDamage(document, text);
  return parseTree(text, [], OPTIONS);
});

/** A title may stand above it, but then it has to end like JSON too, or it is prose with an example. */
function jsonStart({ name, text }: Document): number | undefined {
  const named = /\.jsonc?$/i.test(name);
  const top = text.trimStart().slice(0, 2000);
  const opening = OPENING.exec(top);
  const above = top
    .slice(0, opening?.index)
    .split("\n")
    .filter((line) => line.trim());
  const titled =
    above.length <= 3 &&
    (named || /[\]}]/.test(text.trimEnd().slice(-1))) &&
    !above.some((line) => /^\s*(```|~~~|---|[[{<]|\/\*)|\[.\]/.test(line));
  if (opening && (above.length === 0 || titled)) return text.length - text.trimStart().length + opening.index;
  return named ? 0 : undefined;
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
