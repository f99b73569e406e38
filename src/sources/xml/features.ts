import type { Criterion } from "../../core/work.ts";
import type { Document } from "../document.ts";
import { contentId } from "../ids.ts";
import { compact, idList, listedSteps, positive, priorityOf, titled, unlessEmpty } from "../values.ts";
import { type Element, FEATURE_TAG, textAround, textBetween } from "./elements.ts";

export interface Feature {
  element: Element;
  /** The name of the group that it is in. */
  group?: string;
}

const FIELD_OR_GROUP = /^feature_(count|id|name|title|description|type|list|groups?|set|category|categories|area)$/;
const isCandidate = ({ name }: Element) => FEATURE_TAG.test(name) && !FIELD_OR_GROUP.test(name);
const isPlain = ({ name }: Element) => /^feature(_?\d+)?$/.test(name);

/** The feature tags, in order. A tag such as `<feature_flags>` counts only beside one that is surely a feature. */
export function findFeatures(root: Element): Feature[] {
  const found = featuresIn(root);
  const isSure = ({ element }: Feature) =>
    isPlain(element) || element.children.some(({ name }) => /^(title|name|description|test_steps)$/.test(name));
  const sameParent = (parent: Element): boolean =>
    (parent.children.length > 1 && parent.children.every(isCandidate)) || parent.children.some(sameParent);
  return found.some(isSure) || sameParent(root) ? found : [];
}

function featuresIn(parent: Element, group?: string): Feature[] {
  return parent.children.flatMap((element) => {
    if (!isCandidate(element)) return featuresIn(element, element.attributes.name ?? group);
    const inner = featuresIn(element, group);
    const next = inner[0]?.element.start;
    // One that is not closed ends where the next begins.
    if (next && !element.closed) {
      const children = element.children.filter(({ end }) => end <= next);
      return [{ element: { ...element, children, to: next, end: next }, group }, ...inner];
    }
    return next && !isPlain(element) ? inner : [{ element, group }];
  });
}

/** The id that the file gives it, if any. */
export function writtenId(document: Document, element: Element): string | undefined {
  const [, suffix, digits] = FEATURE_TAG.exec(element.name) ?? [];
  const child = element.children.find(({ name }) => name === "id" || name === "feature_id");
  const { id, index, number } = element.attributes;
  return (
    (id ?? (child && textBetween(document, child.from, child.to)) ?? index ?? number ?? suffix ?? digits)?.trim() ||
    undefined
  );
}

export function readFeature(
  document: Document,
  { element, group }: Feature,
  unique: (id: string) => string,
): Criterion {
  const used = new Set<Element>();
  const field = (...names: string[]) => {
    const child = element.children.find(({ name }) => names.includes(name));
    if (!child) return names.map((name) => element.attributes[name]?.trim()).find(Boolean);
    used.add(child);
    const listed = child.children.length > 0 && !textAround(document, child.from, child.to, child.children);
    const parts = (listed ? child.children : [child]).map(({ from, to }) => textBetween(document, from, to));
    return listed ? parts.map((part) => `- ${part}`).join("\n") : parts[0];
  };
  field("id", "feature_id");
  const said = titled(
    field("title", "name", "feature_name", "feature_title"),
    field("description", "feature_description"),
  );
  const steps = [field("test_steps", "steps", "tests"), field("acceptance_criteria", "acceptance")].flatMap((list) =>
    listedSteps(list ?? ""),
  );
  const depends = listedSteps(field("depends_on", "depends", "dependencies") ?? "").flatMap(idList);
  const settings = {
    priority: priorityOf(field("priority")),
    category: field("category") ?? group,
    depends: unlessEmpty(depends),
    imported: /^(true|done|completed?|implemented)$/i.test(field("passes", "status") ?? ""),
    timeoutMinutes: positive(field("timeout_minutes")),
  };
  // Whatever else it holds, such as notes on the approach, is kept for the developer.
  const rest = textAround(
    document,
    element.from,
    element.to,
    element.children.filter((child) => used.has(child)),
  );
  const text = [said, rest].filter(Boolean).join("\n\n") || (steps[0] ?? "");
  const id = writtenId(document, element) ?? unique(contentId({ text, steps }));
  return compact({ id, text, steps: unlessEmpty(steps), ...settings });
}
