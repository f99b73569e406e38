import type { Task } from "../../core/work.ts";
import type { Format } from "../format.ts";
import { MAX_ITEMS, tooMany } from "../limits.ts";
import { type Placed, placeItems } from "../markdown/items.ts";
import { boxItems, itemMarker, pageOf, textOutside } from "../markdown/page.ts";
import { compact } from "../values.ts";

const ID = "T-?\\d{1,9}(?:[a-z]{1,9}\\d{0,9})?(?:[.-]\\d{1,9}[a-z]?|-[a-z]{1,20}\\d{0,9}){0,9}";
const LEADING_ID = new RegExp(`^[*_~\`[]{0,4}(${ID})\\b[*_~\`\\]]{0,4}[:.]?\\s*`, "i");
const TESTS_FIRST = /^(?:phase [\d.]+:? )?(?:\w+ )?tests?\b.*\b(?:for|first|tdd)\b|^tests?$/i;
/** Up to this many tasks on one side, two parallel groups are linked in full. */
const FULLY_LINKED = 8;

interface Step extends Placed {
  task: Task;
  parallel: boolean;
}

/** spec-kit's `tasks.md`: checkboxes with ids such as `T001`, in phases. */
export const specKit: Format = (document) => {
  const page = pageOf(document);
  const boxes = boxItems(page.blocks, ({ text }) => LEADING_ID.test(text));
  const numbered = boxes.filter(({ text }) => /^\W*T\d{3}/i.test(text));
  if (numbered.length < 2 && boxes.length * 2 <= boxItems(page.blocks).length) return undefined;
  if (boxes.length > MAX_ITEMS) throw tooMany("items", MAX_ITEMS);

  const steps = placeItems(page, boxes).map(readStep);
  link(testsLast(steps.filter(({ task }) => !task.imported)));
  return {
    format: "spec-kit",
    entry: "develop",
    title: page.title,
    context: textOutside(page.lines, boxes),
    tasks: steps.map(({ task }) => task),
    criteria: steps.map(({ task, text }) => compact({ id: `${task.id}#1`, text, imported: task.imported })),
    entries: steps.map(({ task, box }) => ({ id: task.id, line: box.start + 1, done: box.done })),
    mark(progress) {
      const setItem = itemMarker(document);
      return steps.flatMap(({ box, task }) => setItem(box, progress.task(task)));
    },
  };
};

function readStep(item: Placed): Step {
  const id = `T${LEADING_ID.exec(item.text)?.[1]?.slice(1)}`;
  const text = item.text
    .replace(LEADING_ID, "")
    .replace(/\[P\] ?/i, "")
    .trim();
  const place = item.headings.map((heading) => heading.text.slice(0, 200));
  const task = compact<Task>({
    id,
    detail: [text, item.body, place.length > 0 && `Part of: ${place.join(" > ")}`].filter(Boolean).join("\n\n"),
    depends: [],
    covers: [`${id}#1`],
    kind: TESTS_FIRST.test(place.at(-1) ?? "") ? "test" : undefined,
    imported: item.box.done,
  });
  return { ...item, text, task, parallel: /\[P\]/i.test(item.text) };
}

/** spec-kit writes failing tests first. Those could never land on a green branch, so they follow what they test. */
function testsLast(steps: Step[]): Step[] {
  const ordered: Step[][] = [];
  let held: Step[] = [];
  for (const [index, step] of steps.entries()) {
    const isTest = step.task.kind === "test";
    if (isTest) held.push(step);
    else ordered.push([step]);
    if (isTest || steps[index + 1]?.headings[0] === step.headings[0]) continue;
    ordered.push(held);
    held = [];
  }
  return [...ordered.flat(), ...held];
}

/** Each task waits for the one before it. Neighbours marked `[P]` under one heading go side by side. */
function link(steps: Step[]): void {
  const groups: Step[][] = [];
  for (const step of steps) {
    const last = groups.at(-1);
    if (step.parallel && last?.[0]?.parallel && last[0].headings.at(-1) === step.headings.at(-1)) last.push(step);
    else groups.push([step]);
  }
  for (const [index, group] of groups.entries()) {
    let before = (groups[index - 1] ?? []).map(({ task }) => task.id);
    // Linking two big groups in full takes a quadratic number of edges, so one task stands between them.
    const narrow = Math.min(before.length, group.length) > FULLY_LINKED;
    const siblings = new Set<string>();
    for (const { task, text } of group) {
      task.depends = [...before, ...namedDependencies(text).filter((id) => siblings.has(id))];
      if (narrow && siblings.size === 0) before = [task.id];
      siblings.add(task.id);
    }
  }
}

function namedDependencies(text: string): string[] {
  const named = /\b(?:depends?|deps?|after|requires?)\b([^)]*)/i.exec(text)?.[1] ?? "";
  return named.match(new RegExp(ID, "g")) ?? [];
}
