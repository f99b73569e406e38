import { dedent, listedSteps } from "../values.ts";
import type { Block } from "./blocks.ts";
import { type Box, linesUnder, type Page } from "./page.ts";

/** A checkbox item, with the headings that it stands under. */
export interface Placed {
  box: Box;
  /** Its first paragraph, on one line. */
  text: string;
  /** What is nested in it, and the same as a list. */
  body: string;
  steps: string[];
  /** Outermost first, without the page's title. */
  headings: Block[];
}

export function placeItems({ blocks, lines }: Page, boxes: Box[]): Placed[] {
  const all = blocks.filter(({ type, depth }) => type === "heading" && depth === 0);
  const titles = all.filter(({ level }) => level === 1);
  const ahead = all.filter((heading) => titles.length > 1 || heading !== titles[0]).reverse();
  let headings: Block[] = [];
  return boxes.map((box) => {
    for (let next = ahead.at(-1); next && next.start < box.start; next = ahead.at(-1)) {
      const { level } = next;
      headings = [...headings.filter((heading) => heading.level < level), next];
      ahead.pop();
    }
    const body = dedent(linesUnder(lines, box).lines).join("\n").trim();
    return { box, text: box.text.replace(/\n\s*/g, " "), body, steps: listedSteps(body), headings };
  });
}
