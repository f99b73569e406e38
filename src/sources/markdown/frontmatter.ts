import { parseDocument } from "yaml";
import { messageOf } from "../../core/errors.ts";
import { MAX_DEPTH, tooDeep } from "../limits.ts";
import type { Problem } from "../types.ts";

export interface Frontmatter {
  /** With keys in lower case. */
  fields: Record<string, unknown>;
  /** Its lines, both rules included. */
  start: number;
  end: number;
  problem?: Problem;
}

const NONE: Frontmatter = { fields: {}, start: 0, end: 0 };
const MAX_LINES = 1000;
const DEEP = new RegExp(`[[{]{${MAX_DEPTH + 1}}`);

/** YAML between two rules, at the top or under a title. */
export function readFrontmatter(lines: string[]): Frontmatter {
  const isRule = (line: string) => line.trimEnd() === "---";
  const top = lines.slice(0, MAX_LINES);
  const start = top.findIndex(isRule);
  const close = top.findIndex((line, index) => index > start && isRule(line));
  if (close < 0) return NONE;
  const above = top.slice(0, start).filter((line) => line.trim());
  const inside = top.slice(start + 1, close);
  const isKey = (line = "") => /^[\w-]+:(\s|$)/.test(line);
  const isTask = (line: string) => /^(#+|[-*+]) \[.\]/.test(line);
  const opensWithKey = isKey(above.length > 0 ? inside[0] : inside.find((line) => /^\s*[^\s#]/.test(line)));
  if (above.length > 2 || !opensWithKey || [...above, ...inside].some(isTask)) return NONE;

  // The YAML parser takes seconds to run out of stack on this.
  const deep = inside.findIndex((line) => DEEP.test(line));
  if (deep >= 0) throw tooDeep(start + deep + 2);

  const place = { start, end: close + 1 };
  const damaged = (cause: string, line: number): Frontmatter => {
    const message = `The frontmatter is not valid YAML: ${cause.split(/ at line \d|\n/)[0]}.`;
    return above.length > 0 ? NONE : { ...place, fields: {}, problem: { severity: "error", message, line } };
  };
  try {
    const yaml = parseDocument(inside.join("\n"));
    const [error] = yaml.errors;
    if (error) return damaged(error.message, start + 1 + (error.linePos?.[0].line ?? 0));
    const fields = Object.entries(yaml.toJS()).map(([key, value]) => [key.toLowerCase(), value]);
    return { ...place, fields: Object.fromEntries(fields) };
  } catch (error) {
    return damaged(messageOf(error), start + 1);
  }
}
