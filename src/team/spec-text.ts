// A spec as Markdown that a person can edit.
import { freshId, oneLine } from "../core/text.ts";
import type { Spec } from "../core/work.ts";
import { LINE_END } from "../sources/document.ts";
import { parseBlocks } from "../sources/markdown/blocks.ts";
import { type Listed, readListed, renderListed } from "../sources/markdown/criteria-list.ts";

const LISTS = { requirements: "Requirements", edgeCases: "Edge cases", risks: "Risks" } as const;
const HOW = "<!-- Edit the lists, then resume. What you change is reviewed and planned again. -->";

type Lists = Pick<Spec, "criteria" | keyof typeof LISTS>;

export function renderSpec(title: string, spec: Spec): string {
  const lists = Object.entries(LISTS).map(([field, heading]) => {
    const items = (spec[field as keyof typeof LISTS] ?? []).map((text) => `- ${oneLine(text)}`);
    return items.length > 0 ? `## ${heading}\n\n${items.join("\n")}` : "";
  });
  const criteria = spec.criteria.flatMap((criterion) => renderListed(criterion, false)).join("\n");
  const parts = [`# ${title.replace(/\s+/g, " ")}`, HOW, `## Criteria\n\n${criteria}`, ...lists];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

/** Prose, and lists under any other heading, count as requirements: nothing that a person adds is dropped. */
export function parseSpec(text: string, taken: Iterable<string>): Lists {
  const lines = text.split(LINE_END);
  const listed: Listed[] = [];
  const lists = { requirements: [] as string[], edgeCases: [] as string[], risks: [] as string[] };
  let heading = "";
  for (const block of parseBlocks(lines).filter(({ depth }) => depth === 0)) {
    const words = lines.slice(block.start, block.end).join("\n").trim();
    if (block.type === "heading") {
      if (block.level <= 2) heading = block.text.toLowerCase();
    } else if (block.type === "item" && heading.includes("criteria")) listed.push(readListed(lines, block));
    else if (!words.startsWith("<!--")) {
      const field = heading === "risks" ? "risks" : heading === "edge cases" ? "edgeCases" : "requirements";
      lists[field].push(words.replace(/^([-*+]|\d+[.)])\s+/, ""));
    }
  }
  const ids = new Set(taken);
  const named = new Set(listed.map(({ criterion }) => criterion.id));
  const criteria = listed
    .filter(({ criterion }) => criterion.text)
    .map(({ criterion: { imported: _, ...criterion } }, index) => {
      const has = (id: string): boolean => ids.has(id) || (id !== criterion.id && named.has(id));
      const id = freshId(criterion.id || `C${index + 1}`, { has });
      ids.add(id);
      return { ...criterion, id };
    });
  return { criteria, ...lists };
}
