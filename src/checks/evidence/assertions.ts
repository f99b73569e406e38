import { BARE_RETURN, groupEnds, isLiteral, isName, isOpener } from "./tokens.ts";

/** What the body of a test does. */
export interface Substance {
  /** Those that can fail. */
  assertions: string[];
  /** How many cannot, such as `assert.ok(true)`. */
  tautologies: number;
  /** Names that it calls, beside the assertion library's. */
  calls: string[];
  literals: string[];
  /** It has an empty `catch`. */
  swallows: boolean;
}

const ASSERTION =
  /^(assert\w*|expect|should|(not)?(deep)?(strict)?equal|ok|throws|rejects|raises|fail|throw|raise|panic|(error|fatal)f)$/i;
/** These assert only as methods of the test's own handle, as in `t.is(…)`. */
const HANDLE_ASSERTION = /^(is|not|true|false|truthy|falsy|same|like|regex|match|snapshot|Error|Fatal|FailNow)$/;
const NOT_A_CALL = /^(if|for|while|switch|catch|function|async|await|return|typeof|log|print|skip|todo|only|not|in)$/;

export function substanceOf(body: string[], isPython: boolean): Substance {
  const endOf = groupEnds(body);
  const substance: Substance = { assertions: [], tautologies: 0, calls: [], literals: [], swallows: false };
  const library = new Set<number>();
  for (let index = 0; index < body.length; index++) {
    if (!startsAssertion(body, index)) continue;
    const statement = isPython && body[index] === "assert";
    const operands: string[][] = [];
    let end = index + 1;
    library.add(index);
    if (statement) {
      while (end < body.length && body[end] !== "\n") end = isOpener(body[end]) ? endOf(end) : end + 1;
      operands.push(body.slice(index + 1, end));
    }
    while (!statement && (body[end] === "." || body[end] === "!" || body[end] === "(")) {
      if (body[end] === "(") operands.push(body.slice(end + 1, endOf(end) - 1));
      if (body[end] === ".") library.add(end + 1);
      end = body[end] === "(" ? endOf(end) : end + (body[end] === "." ? 2 : 1);
    }
    const text = body.slice(index, end).join(" ");
    if (isTautology(operands) && !/fail|throw|raise|panic|error|fatal/i.test(text)) substance.tautologies++;
    else substance.assertions.push(text);
    index = end - 1;
  }
  if (returnsAtOnce(body, isPython)) substance.assertions = [];
  substance.calls = body.filter(
    (token, index) => body[index + 1] === "(" && isName(token) && !library.has(index) && !NOT_A_CALL.test(token),
  );
  substance.literals = body.filter(isLiteral);
  substance.swallows = /\bcatch (\( \w+ \) )?\{ \}|\bexcept\b[^:\n]*:\s+pass\b/.test(body.join(" "));
  return substance;
}

function startsAssertion(body: string[], index: number): boolean {
  const token = body[index] ?? "";
  if (body[index - 1] !== ".") return ASSERTION.test(token);
  if (/^(t|self|pytest|chai|require)$/.test(body[index - 2] ?? "")) {
    return ASSERTION.test(token) || HANDLE_ASSERTION.test(token);
  }
  return /^(assert|expect|should)/.test(token);
}

/** A `return` first, with the rest of the test left standing behind it. */
function returnsAtOnce(body: string[], isPython: boolean): boolean {
  const at = body.indexOf(BARE_RETURN);
  const lead = body.slice(0, at).join(" ");
  return at !== -1 && (isPython ? /^[^\n]*:\s*$/ : /^[^{]*\{( if \( (true|1) \))?$/).test(lead);
}

/** Nothing but constants, or one expression compared with itself. */
function isTautology(operands: string[][]): boolean {
  const tokens = operands
    .filter((operand) => operand.length > 0)
    .flatMap((operand) => [",", ...operand])
    .slice(1);
  if (tokens.length === 0) return false;
  if (tokens.every((token) => (isLiteral(token) && !token.includes("${")) || !/^[\w$"]/.test(token))) return true;
  // Two calls may differ, as in a test of a cache.
  const sides = tokens.join(" ").split(/ (?:,|= = =|= =) /);
  return sides.length === 2 && sides[0] === sides[1] && !tokens.includes("(");
}
