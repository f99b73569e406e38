// Just enough reading of source text to compare two versions of a test, whatever their layout.

/** A `return` with no value, which dropping the semicolon would hide. */
export const BARE_RETURN = "return;";

const WORD_OR_SIGN = String.raw`[\w$]+|\S`;
/** An escaped quote never opens a string, which keeps an unclosed one from being scanned again and again. */
const quoted = (quote: string, never = "") => {
  const plain = String.raw`[^${quote}\\${never}]*`;
  return String.raw`(?<!\\)${quote}${plain}(?:\\[^]${plain})*${quote}`;
};
const QUOTED = `${quoted('"', "\\n")}|${quoted("'", "\\n")}`;
const SLASH_COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const REGEX = String.raw`(?<=[(,=:] ?)/(?:\\.|[^/\\\n]){1,300}/`;

const PYTHON = new RegExp(String.raw`(#.*)|"""[^]*?"""|'''[^]*?'''|${QUOTED}|\n|${WORD_OR_SIGN}`, "g");
const RUST = new RegExp(String.raw`(${SLASH_COMMENT})|${quoted('"')}|'\\?.'|${WORD_OR_SIGN}`, "g");
const OTHER = new RegExp(`(${SLASH_COMMENT})|${quoted("`")}|${QUOTED}|${REGEX}|${WORD_OR_SIGN}`, "g");

/** Comments, semicolons and trailing commas are dropped, and every string has double quotes. */
export function tokenize(path: string, text: string): string[] {
  const pattern = path.endsWith(".py") ? PYTHON : path.endsWith(".rs") ? RUST : OTHER;
  const tokens: string[] = [];
  for (const { 0: token, 1: comment, index } of text.matchAll(pattern)) {
    if (comment !== undefined || token === ";") continue;
    if (isCloser(token) && tokens.at(-1) === ",") tokens.pop();
    if (token === "return" && /^[ \t]*([;\r\n}]|$)/.test(text.slice(index + 6, index + 16))) tokens.push(BARE_RETURN);
    else tokens.push(/^['`]./s.test(token) ? `"${token.slice(1, -1)}"` : token);
  }
  return tokens;
}

export const isName = (token = ""): boolean => /^[A-Za-z_$]/.test(token);
export const isString = (token = ""): boolean => token.length > 1 && token.startsWith('"');
export const isLiteral = (token: string): boolean =>
  isString(token) || /^(\d|(true|false|null|undefined|none|nil)$)/i.test(token);
export const isOpener = (token = ""): boolean => token === "(" || token === "[" || token === "{";
const isCloser = (token = ""): boolean => token === ")" || token === "]" || token === "}";

/** For each opening bracket's index, the index just past its partner. */
export function groupEnds(tokens: string[]): (open: number) => number {
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (const [index, token] of tokens.entries()) {
    if (isOpener(token)) open.push(index);
    else if (isCloser(token)) ends.set(open.pop() ?? -1, index + 1);
  }
  return (index) => ends.get(index) ?? tokens.length;
}
