import type { Section } from "../core/work.ts";
import type { Reading } from "./format.ts";

/** Characters of spec that one model call expands without dropping things or running out of room. */
const JOIN_UP_TO = 4000;
const SPLIT_PAST = 8000;
/** Every call is given the context, so shared parts beyond this are expanded like the rest instead. */
const MAX_CONTEXT = 48_000;

export interface Part extends Section {
  /** It is background for every feature rather than a list of features. */
  shared: boolean;
}

export function isBackground(title: string): boolean {
  return /\b(project name|overview|summary|background|context|introduction|stack|technolog(y|ies)|architecture|prerequisites|constraints|conventions|glossary|audience|non.goals|out of scope)\b/i.test(
    title,
  );
}

/** A prose spec as its shared context and the sections to expand. */
export function prose(parts: Part[]): Pick<Reading, "entry" | "context" | "sections"> {
  const said = parts.filter(({ text }) => text.trim());
  const own = said.some(({ shared }) => !shared);
  const context: Part[] = [];
  const rest: Part[] = [];
  let room = MAX_CONTEXT;
  for (const part of said) {
    const fits = own && part.shared && part.text.length <= room;
    if (fits) room -= part.text.length;
    (fits ? context : rest).push(part);
  }
  return {
    entry: "specify",
    context: context.map(({ text }) => text).join("\n\n"),
    sections: joined(rest.flatMap(split)),
  };
}

function split({ title, text }: Section): Section[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > SPLIT_PAST) {
    const window = rest.slice(0, SPLIT_PAST);
    const breaks = ["\n#", "\n\n", "\n", ". ", "。", " "].map((mark) => window.lastIndexOf(mark) + 1);
    const inPair = /[\uD800-\uDBFF]/.test(window.slice(-1));
    const cut = breaks.find((at) => at > SPLIT_PAST / 2) ?? SPLIT_PAST - Number(inPair);
    pieces.push(rest.slice(0, cut));
    rest = rest.slice(cut);
  }
  if (pieces.length === 0) return [{ title, text }];
  const all = [...pieces, rest].filter((piece) => piece.trim());
  return all.map((piece, index) => ({ title: `${title} (${index + 1} of ${all.length})`, text: piece }));
}

function joined(sections: Section[]): Section[] {
  const groups: Array<{ titles: string[]; text: string }> = [];
  for (const { title, text } of sections) {
    const last = groups.at(-1);
    if (last && last.text.length + text.length <= JOIN_UP_TO) {
      if (last.titles.at(-1) !== title) last.titles.push(title);
      last.text += `\n\n${text}`;
    } else groups.push({ titles: [title], text });
  }
  return groups.map(({ titles, text }) => ({
    title: titles.length > 3 ? `${titles.slice(0, 2).join(", ")} and ${titles.length - 2} more` : titles.join(", "),
    text,
  }));
}
