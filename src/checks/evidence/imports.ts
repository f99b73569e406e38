import { posix } from "node:path";
import { isName, tokenize } from "./tokens.ts";
import type { ChangedFile, Work } from "./work.ts";

/** Up to the statement's end, or a comment. */
const REST = /[^;\n]*?(?:;|(?= (?:\/[/*]|#))|$)/.source;
const FORMS = [
  /import\s*\([^)]*\)/.source,
  /import\b[\w\s{},*$]{0,2000}["']/.source + REST,
  /(?:const|let|var)\b[\w\s{},:$]{0,2000}=\s*(?:require|await import)\(/.source + REST,
  /(?:from \S+ )?import \([^)]*\)/.source,
  /(?:from \S+ )?import /.source + REST,
  /use [^;]*;/.source,
];
/** Those that begin a line. What follows them on it is the file's body. */
const IMPORT = new RegExp(`^(?:[ \\t]*(?:${FORMS.join("|")}))+`, "gm");
const KEYWORD = /^(import|from|as|type|const|let|var|require|await)$/;

export const importsOf = (text = ""): string[] => (text.match(IMPORT) ?? []).flatMap((line) => line.split(/(?<=;)/));

/** A file's tokens without its imports. */
export const bodyOf = (path: string, text = ""): string[] =>
  tokenize(path, text.replace(IMPORT, "")).filter((token) => token !== "\n");

export const stemOf = (path: string): string => posix.parse(path).name;

export const mentionsModule = (imports: string, path: string): boolean =>
  imports.split(/[^\w-]+/).includes(stemOf(path));

/** It imports new names from the changed code, and uses none. That is enough to fail without the change. */
export function importsInVain(work: Work, { path, after }: ChangedFile): boolean {
  const fresh = importsOf(after).flatMap((line) => {
    const sources = work.sources.filter((source) => mentionsModule(line, source.path));
    const old = new Set(sources.flatMap((source) => tokenize(source.path, source.before ?? "")));
    const names = tokenize(path, line.replace(/^\s*from \S+/, "")).filter(isName);
    return sources.length > 0 ? names.filter((name) => !KEYWORD.test(name) && !old.has(name)) : [];
  });
  // Words, not tokens, since a template string may be what uses it.
  const used = new Set(bodyOf(path, after).flatMap((token) => (token.includes("{") ? token.split(/[^\w$]+/) : token)));
  return fresh.length > 0 && !fresh.some((name) => used.has(name));
}
