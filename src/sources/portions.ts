// Fits a prose spec's sections to the number of features that they are to give.
import { inGroups } from "../core/lists.ts";
import { clip, firstLine } from "../core/text.ts";
import type { Section } from "../core/work.ts";

/** A model writes about this many well, and in a minute or two. More are shared out, and written side by side. */
const FEATURES_AT_ONCE = 30;

/** There are never more sections than features, as each gives at least one. */
export function portions(sections: Section[], features?: number): Section[] {
  const length = sections.reduce((sum, { text }) => sum + text.length, 0);
  const pieces = sections.flatMap((section) => {
    const { text } = section;
    const expected = features ? (features * text.length) / length : (text.match(/^[ \t]*[-*] /gm)?.length ?? 0);
    return split(section, Math.ceil(expected / FEATURES_AT_ONCE));
  });
  return inGroups(pieces, features ?? pieces.length).map(joined);
}

/** Only before a heading or a tag, so that no list is parted from what introduces it. */
function split(section: Section, count: number): Section[] {
  const blocks = section.text.split(/\n\n(?=#|<\w)/);
  if (count < 2 || blocks.length < 2) return [section];
  const titled = blocks.map((text) => ({ title: clip(firstLine(text).replace(/^[#<\s]+|>.*/g, ""), 80), text }));
  return inGroups(titled, count).map(joined);
}

function joined(group: Section[]): Section {
  const title = clip(group.map(({ title }) => title).join(", "), 300);
  return { title, text: group.map(({ text }) => text).join("\n\n") };
}
