import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { isShareable } from "./inside.ts";
import { readTextFile } from "./read-file.ts";

export const LESSONS_FILE = ".slipway/memory/lessons.md";

const MOST_LESSONS = 40;
const LONGEST_LESSON = 400;
/** Only lines that end in this are Slipway's to drop. */
const MARK = "<!-- learned -->";
const HEADER =
  "<!-- Every role reads this file. Edit it freely. Old lines marked as learned make way for new ones. -->";

/** Adds the lessons that are new, and drops the oldest learned ones past the limit. What a person wrote stays. */
export function addLessons(root: string, lessons: string[]): void {
  const path = join(root, LESSONS_FILE);
  const existing = [path, dirname(path), dirname(dirname(path))].find((part) => existsSync(part));
  // A committed link must not turn a reviewer's words into a write to some other file.
  if (existing && !isShareable(root, existing)) return;

  const text = existing === path ? readTextFile(path) : `${HEADER}\n`;
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const known = new Set(["", ...lines.map(essence)]);
  const added: string[] = [];
  for (const lesson of lessons.map(oneLine)) {
    if (!known.has(essence(lesson))) added.push(`- ${lesson} ${MARK}`);
    known.add(essence(lesson));
  }
  if (added.length === 0) return;

  const all = [...lines, ...added];
  const learned = all.flatMap((line, index) => (line.endsWith(MARK) ? [index] : []));
  const dropped = new Set(learned.slice(0, -MOST_LESSONS));
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, all.filter((_, index) => !dropped.has(index)).join(newline) + newline);
}

function oneLine(lesson: string): string {
  const flat = lesson.replace(/<!--|-->|[\p{Cc}\p{Cf}\p{Surrogate}]/gu, " ").replace(/\s+/g, " ");
  const letters = [...flat.trim().replace(/^[-*] /, "")];
  return letters.length > LONGEST_LESSON ? `${letters.slice(0, LONGEST_LESSON - 1).join("")}…` : letters.join("");
}

/** Equal for lines that differ only in case, spacing or punctuation. */
function essence(line: string): string {
  return line
    .replace(MARK, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}
