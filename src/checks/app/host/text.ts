import { escapePattern, oneLine } from "../../../core/text.ts";

const EXCERPT_LENGTH = 500;

/** Any run of white space matches any other, and a number does not match inside a longer one. */
export function containsText(text: string, part: string): boolean {
  const wanted = oneLine(part);
  const before = /^\d/.test(wanted) ? "(?<!\\d)" : "";
  const after = /\d$/.test(wanted) ? "(?!\\d)" : "";
  return new RegExp(before + escapePattern(wanted) + after).test(oneLine(text));
}

/** Hides the difference between compact and indented JSON. */
export const tightJson = (text: string): string => oneLine(text).replace(/ ?([{}[\]:,]) ?/g, "$1");

/** The query and the fragment count only when `wanted` has one. A trailing slash never does. */
export function matchesAddress(seen: string, wanted: string): boolean {
  const trim = (address: string) => address.replace(/\/(?=$|[?#])/, "");
  const ignored = wanted.includes("#") ? /$/ : wanted.includes("?") ? /#.*/ : /[?#].*/;
  const pattern = trim(wanted).split(/\*+/).map(escapePattern).join(".*");
  return new RegExp(`^${pattern}$`).test(trim(seen.replace(ignored, "")));
}

export function excerpt(text: string, fromEnd = false): string {
  const all = oneLine(text);
  if (all.length <= EXCERPT_LENGTH) return JSON.stringify(all);
  return JSON.stringify(fromEnd ? `…${all.slice(-EXCERPT_LENGTH)}` : `${all.slice(0, EXCERPT_LENGTH)}…`);
}
