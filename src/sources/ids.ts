import { unique } from "../core/lists.ts";
import type { Criterion } from "../core/work.ts";
import { hashOf } from "../store/hash.ts";

/** Lower-case words joined by dashes, in any script. */
export function slug(text: string): string {
  const words = text.normalize("NFKC").toLowerCase();
  return words.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "";
}

/** The same for two criteria that differ only in case, spacing, quotes or sentence punctuation. */
export function fingerprint({ text, steps = [] }: Pick<Criterion, "text" | "steps">): string {
  const plain = (part: string) =>
    part
      .normalize("NFKC")
      .toLowerCase()
      .replace(/["'`‘’“”。、]|[.,;:!?](?=\s|$)/g, "")
      .replace(/\s+/g, " ")
      .trim();
  return [text, ...steps].map(plain).join("\n");
}

/** An id for an item that has none. It comes from the words, so it survives other items being added or moved. */
export function contentId(criterion: Pick<Criterion, "text" | "steps">): string {
  return `f-${hashOf(fingerprint(criterion), 6)}`;
}

/** Returns a function that hands out each id once: `a`, then `a-2`, `a-3`. */
export function idMaker(taken: Iterable<string> = []): (wanted: string) => string {
  const used = new Set(taken);
  const counts = new Map<string, number>();
  return (wanted) => {
    let count = counts.get(wanted) ?? 1;
    let id = wanted;
    while (used.has(id)) id = `${wanted}-${++count}`;
    counts.set(wanted, count);
    used.add(id);
    return id;
  };
}

/** Rewrites each dependency to the id that it means, whatever its case or spacing. Unknown ones stay. */
export function resolveDependencies(items: Array<{ id: string; depends?: string[] }>): void {
  const ids = new Set(items.map(({ id }) => id));
  const bySlug = new Map(items.map(({ id }) => [slug(id) || id, id]));
  for (const item of items) {
    item.depends &&= unique(item.depends.map((id) => (ids.has(id) ? id : (bySlug.get(slug(id)) ?? id))));
  }
}
