import { unique } from "../core/lists.ts";
import type { Criterion } from "../core/work.ts";
import { fingerprint, idMaker } from "./ids.ts";

/** The incoming criteria that are not known yet, under ids that are free. */
export function newCriteria(known: Criterion[], incoming: Criterion[]): Criterion[] {
  const taken = new Set(known.map(({ id }) => id));
  const freshId = freshIds([...taken, ...incoming.map(({ id }) => id)]);
  const idsByWords = new Map(known.map((criterion) => [fingerprint(criterion), criterion.id]));
  const renamed = new Map<string, string>();
  const added: Criterion[] = [];
  for (const criterion of incoming) {
    const words = fingerprint(criterion);
    let id = idsByWords.get(words);
    if (id === undefined) {
      id = taken.has(criterion.id) ? freshId(criterion.id) : criterion.id;
      taken.add(id);
      idsByWords.set(words, id);
      added.push({ ...criterion, id });
    }
    if (!renamed.has(criterion.id)) renamed.set(criterion.id, id);
  }
  for (const criterion of added) {
    criterion.depends &&= unique(criterion.depends.map((id) => renamed.get(id) ?? id)).filter(
      (id) => id !== criterion.id,
    );
  }
  return added;
}

/** A numbered id goes on counting, so `F3` beside `F1` to `F9` becomes `F10`. Any other gets a suffix. */
function freshIds(ids: string[]): (id: string) => string {
  const numbered = (id: string) => /^(\D*)(\d{1,9})$/.exec(id);
  const highest = new Map<string, number>();
  for (const [, prefix = "", digits] of ids.map((id) => numbered(id)).filter((match) => match !== null)) {
    highest.set(prefix, Math.max(highest.get(prefix) ?? 0, Number(digits)));
  }
  const unique = idMaker(ids);
  return (id) => {
    const [, prefix = "", digits] = numbered(id) ?? [];
    if (!digits) return unique(id);
    const next = (highest.get(prefix) ?? 0) + 1;
    highest.set(prefix, next);
    return unique(prefix + String(next).padStart(digits.length, "0"));
  };
}
