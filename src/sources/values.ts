// Values that every format spells in its own way.

const PRIORITIES = [/^(urgent|critical|highest|blocker|must)/i, /^high/i, /^(medium|normal|should)/i, /^(low|could)/i];

/** From `2`, `P2`, `2 (high)` or `high`. */
export function priorityOf(text = ""): number | undefined {
  const number = /^p?(-?\d+(?:\.\d+)?)/i.exec(text.trim())?.[1];
  if (number) return Number(number);
  return PRIORITIES.findIndex((word) => word.test(text.trim())) + 1 || undefined;
}

export function positive(value: unknown): number | undefined {
  const number = typeof value === "string" ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) && number > 0 ? number : undefined;
}

/** Ids separated by commas. */
export function idList(text = ""): string[] {
  const ids = text.split(/[,，]/).map((id) => id.trim());
  return ids.filter(Boolean);
}

/** A title and a description as one text, without saying the same thing twice. */
export function titled(title = "", description = ""): string {
  if (description.startsWith(title)) return description;
  return description ? `${title}: ${description}` : title;
}

/** Leaves out the fields that say nothing: undefined or false. */
export function compact<Shape extends object>(value: Shape): Shape {
  return Object.fromEntries(
    Object.entries(value).filter(([, field]) => field !== undefined && field !== false),
  ) as Shape;
}

export function unlessEmpty<Item>(list: Item[]): Item[] | undefined {
  return list.length > 0 ? list : undefined;
}

/** Removes the indentation that all lines share. */
export function dedent(lines: string[]): string[] {
  const indent = (line: string) => (line.trim() ? line.length - line.trimStart().length : Number.POSITIVE_INFINITY);
  const shared = lines.reduce((least, line) => Math.min(least, indent(line)), Number.POSITIVE_INFINITY);
  return lines.map((line) => line.slice(shared));
}

const LIST_MARKER = /^\s*(?:[-*+•]\s+(?:\[.\]\s+)?|(?:step\s+)?\d+[.):]\s+|\d+、)/i;

/** The items of a list written as text. Without markers, each line is an item. */
export function listedSteps(text: string): string[] {
  const lines = text.split("\n").filter((line) => line.trim());
  const marked = lines.some((line) => LIST_MARKER.test(line));
  const steps: string[] = [];
  for (const line of lines) {
    if (marked && steps.length > 0 && !LIST_MARKER.test(line)) steps[steps.length - 1] += ` ${line.trim()}`;
    else steps.push(line.replace(LIST_MARKER, "").trim());
  }
  return steps;
}
