// Git's patch text as files of numbered, highlighted lines.
import { type Token, tokensByLine } from "./highlight.ts";

export interface PatchLine {
  kind: "added" | "removed" | "same" | "note";
  before?: number;
  after?: number;
  tokens: Token[];
}

export interface PatchFile {
  path: string;
  added: number;
  removed: number;
  /** Worked out when the file is shown. */
  lines(): PatchLine[];
}

const KINDS: Record<string, PatchLine["kind"]> = { "+": "added", "-": "removed", " ": "same" };
/** What the header says that the path does not. */
const WORTH_A_NOTE = /^(\[|Binary files |deleted file|old mode|new mode|new file mode 1[26]0000)/;

export function parsePatch(text: string): PatchFile[] {
  // A file whose diff is not shown is one line in brackets.
  return text.split(/(?<=\n)(?=diff --git |\[(?!cut: \d+ more bytes))/).flatMap((section) => {
    const [header = "", ...hunks] = section.replace(/\n$/, "").split(/\n(?=@@ )/);
    if (!header) return [];
    const first = header.split("\n", 1)[0] as string;
    const pair = first.replace(/^diff --git /, "");
    const path =
      pair === first
        ? first.slice(1, first.lastIndexOf(":"))
        : pair.slice((pair.length + 1) / 2).replace(/^"?b\/|"$/g, "");
    const tally = (sign: string): number => hunks.reduce((sum, hunk) => sum + hunk.split(`\n${sign}`).length - 1, 0);
    let lines: PatchLine[] | undefined;
    const read = (): PatchLine[] => [
      ...header
        .split("\n")
        .filter((line) => WORTH_A_NOTE.test(line))
        .map(note),
      ...hunks.flatMap((hunk) => hunkLines(hunk, path)),
    ];
    return { path, added: tally("+"), removed: tally("-"), lines: () => (lines ??= read()) };
  });
}

function hunkLines(hunk: string, path: string): PatchLine[] {
  const [heading = "", ...rows] = hunk.split("\n");
  let [before = 0, after = 0] = /-(\d+)\S* \+(\d+)/.exec(heading)?.slice(1).map(Number) ?? [];
  // Each side is highlighted as the code that it is, so that a string or comment may span lines.
  const side = (sign: string): Iterator<Token[], undefined> =>
    tokensByLine(
      rows.filter((row) => row[0] === sign || row[0] === " ").map((row) => row.slice(1)),
      path,
    ).values();
  const [older, newer] = [side("-"), side("+")];
  const lines = rows.map((row): PatchLine => {
    const kind = KINDS[row[0] ?? ""];
    if (!kind) return note(row);
    const [old, fresh] = [
      kind === "added" ? undefined : older.next().value,
      kind === "removed" ? undefined : newer.next().value,
    ];
    return { kind, before: old && before++, after: fresh && after++, tokens: fresh ?? old ?? [] };
  });
  return heading.startsWith("@@ -0,0 ") ? lines : [note(heading), ...lines];
}

function note(text: string): PatchLine {
  return { kind: "note", tokens: [{ text }] };
}
