import type { Format } from "../format.ts";
import { Damage } from "../limits.ts";
import { trimmed } from "../markdown/blocks.ts";
import { boxItems, pageOf } from "../markdown/page.ts";
import { isBackground, type Part, prose } from "../sections.ts";

/** Any other text: a spec in Markdown or prose, cut at its headings. */
export const markdown: Format = (document) => {
  const { lines, blocks, title } = pageOf(document);
  const headings = blocks.filter(({ type, depth, level }) => type === "heading" && depth === 0 && level <= 3);
  const parts: Part[] = [{ title: title ?? "Spec", text: trimmed(lines.slice(0, headings[0]?.start)), shared: false }];
  // Sections under a background heading are background too, unless that heading is the page's title.
  let backgroundLevel = Number.POSITIVE_INFINITY;
  for (const [index, { start, level, text }] of headings.entries()) {
    const isTitle = index === 0 && headings.slice(1).every((other) => other.level > level);
    const isWork = /feature|requirement|stories/i.test(text);
    if (level <= backgroundLevel || isWork) {
      backgroundLevel = !isTitle && !isWork && isBackground(text) ? level : Number.POSITIVE_INFINITY;
    }
    const body = trimmed(lines.slice(start, headings[index + 1]?.start));
    parts.push({ title: text.slice(0, 200), text: body, shared: level >= backgroundLevel });
  }
  if (!parts.some(({ text }) => text)) throw new Damage("The file has no text to build from.");

  const [box] = boxItems(blocks);
  const message =
    "The checkboxes are a small part of this file, so all of it is read as a spec, and they are not ticked.";
  return {
    format: "markdown",
    title,
    entries: [],
    ...prose(parts),
    problems: box ? [{ severity: "warning", message, line: box.start + 1 }] : [],
  };
};
