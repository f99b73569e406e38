import type { Criterion } from "../../core/work.ts";
import type { Document } from "../document.ts";
import type { Format, Reading } from "../format.ts";
import { idMaker } from "../ids.ts";
import { Damage, MAX_ITEMS, tooMany } from "../limits.ts";
import { isBackground, type Part, prose } from "../sections.ts";
import type { Problem } from "../types.ts";
import { positive, unlessEmpty } from "../values.ts";
import { descendants, type Element, parseElements, textAround, textBetween } from "../xml/elements.ts";
import { type Feature, findFeatures, readFeature, writtenId } from "../xml/features.ts";

const SPEC_TAG =
  /^[ \t]*<(?:\?xml|(?:\w+[_-])?spec(?:ification)?|project(?:[_-]name)?|(?:\w+[_-])?features|feature(?:[_-]\w+|\d+)?|overview)[\s>]/im;

/** `app_spec.txt` in XML, which need not be well-formed. */
export const appSpec: Format = (document) => {
  const first = document.text.search(SPEC_TAG);
  // XML in a code fence is an example in some other document, unless the fence is all there is.
  if (first < 0 || /\n {0,3}```/.test(document.text.slice(0, first).trimStart())) return undefined;
  const root = parseElements(document);
  const all = descendants(root);
  if (all.length === 0) return undefined;
  refuseCutOff(document, all);

  const value = (pattern: RegExp) => {
    const element = all.find(({ name }) => pattern.test(name));
    return element && textBetween(document, element.from, element.to);
  };
  const features = findFeatures(root);
  if (features.length > MAX_ITEMS) throw tooMany("items", MAX_ITEMS);
  const core = all.find(({ name }) => name === "core_features");
  const loose = core ? looseText(document, core, features) : "";
  const tagged = features.reduce((sum, { element }) => sum + element.to - element.from, 0);
  return {
    format: "app_spec",
    title: value(/^(project|app)_name$/),
    declaredFeatures: positive(value(/^feature_count$/)),
    ...(tagged > loose.length || (features.length > 0 && !loose)
      ? fromTags(document, features, loose ? core : undefined)
      : { entries: [], ...prose(partsOf(document, root, core)) }),
  };
};

function refuseCutOff(document: Document, all: Element[]): void {
  const open = all.filter(({ closed, end }) => !closed && end === document.text.length);
  const innermost = open.at(-1);
  if (open.length < 2 || !innermost) return;
  throw new Damage(
    `The file ends inside <${innermost.name}>, so it seems to be cut off.`,
    document.lineAt(innermost.start),
  );
}

/** The bullets in `<core_features>` that are in no feature tag. */
function looseText(document: Document, core: Element, features: Feature[]): string {
  const inside = features.map(({ element }) => element).filter(({ start }) => start >= core.from && start < core.to);
  const text = textAround(document, core.from, core.to, inside);
  return inside.length > 0 ? (text.match(/^[ \t]*[-*] .*/gm) ?? []).join("\n") : text;
}

function fromTags(document: Document, features: Feature[], untagged?: Element): Omit<Reading, "format"> {
  const elements = features.map(({ element }) => element);
  const unique = idMaker(elements.flatMap((element) => writtenId(document, element) ?? []));
  const read = features.map((feature) => ({
    element: feature.element,
    criterion: readFeature(document, feature, unique),
    line: document.lineAt(feature.element.start),
  }));
  const criteria = read.map(({ criterion }) => criterion);
  resolveFeatures(criteria);
  const problems = read.flatMap(({ element, criterion, line }): Problem[] => {
    if (!criterion.text)
      return [{ severity: "error", message: `<${element.name}> is empty: it has nothing testable.`, line }];
    return element.closed
      ? []
      : [{ severity: "warning", message: `<${element.name}> has no matching closing tag.`, line }];
  });
  const message = "Some of <core_features> is in no feature tag. It is given as context, and not checked.";
  if (untagged) problems.push({ severity: "warning", message, line: document.lineAt(untagged.start) });
  return {
    entry: "plan",
    context: textAround(document, 0, document.text.length, elements),
    criteria,
    entries: read.map(({ criterion, line }) => ({ id: criterion.id, line, done: !!criterion.imported })),
    problems,
  };
}

/** `feature_2` means the feature 2. Words that are no id, such as a library's name, go back into the text. */
function resolveFeatures(criteria: Criterion[]): void {
  const ids = new Set(criteria.map(({ id }) => id.toLowerCase()));
  const isId = (name: string) => ids.has(name.toLowerCase()) || /^(feature\S+|[a-z]*-?\d+)$/i.test(name);
  for (const criterion of criteria) {
    const { depends } = criterion;
    if (!depends) continue;
    const others = depends.filter((name) => !isId(name) && !/^none$/i.test(name));
    if (others.length > 0) criterion.text += `\n\nDepends on: ${others.join(", ")}`;
    criterion.depends = unlessEmpty(
      depends.filter(isId).map((id) => (ids.has(id.toLowerCase()) ? id : id.replace(/^feature[_-]?/i, ""))),
    );
  }
}

/** With `<core_features>`, all else is shared. Without it, only what looks like background is. */
function partsOf(document: Document, parent: Element, core: Element | undefined, inFeatures = false): Part[] {
  const holds = (element: Element) => core && element.start <= core.start && core.end <= element.end;
  const loose = textAround(document, parent.from, parent.to, parent.children);
  const titleOf = ({ name, attributes }: Element) => attributes.name ?? (name.replaceAll("_", " ") || "Spec");
  const parts = parent.children.flatMap((element) => {
    const wraps = !parent.name && parent.children.length === 1;
    const lists = /(^|_)features$/.test(element.name);
    if (!inFeatures && (wraps || lists || holds(element))) return partsOf(document, element, core, lists);
    const title = titleOf(element);
    const shared = !inFeatures && (core !== undefined || isBackground(title));
    return [{ title, shared, text: textBetween(document, element.start, element.end) }];
  });
  const aside = !parent.name && parts.length > 0 && loose.length < 500;
  return [{ title: titleOf(parent), text: loose, shared: !inFeatures && (core !== undefined || aside) }, ...parts];
}
