import { isDeepStrictEqual as same } from "node:util";
import { isTable } from "../../../core/json.ts";

export const CONFLICT: unique symbol = Symbol("conflict");

/** Whether the array at this path is a set, whose order does not matter. */
type IsSet = (path: string[]) => boolean;

export function own(table: unknown, key: string): unknown {
  return isTable(table) && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** A three-way merge of parsed data, key by key. Undefined is an absent key. */
export function mergeValues([base, ours, theirs]: unknown[], isSet: IsSet, path: string[] = []): unknown {
  if (same(ours, theirs) || same(base, theirs)) return ours;
  if (same(base, ours)) return theirs;
  if (Array.isArray(ours) && Array.isArray(theirs) && isSet(path)) {
    const sides = [Array.isArray(base) ? base : [], ours, theirs];
    const [before = [], mine = [], yours = []] = sides.map((side) => side.map((item) => JSON.stringify(item)));
    return mergeSets(before, mine, yours).map((item) => JSON.parse(item));
  }
  if (!isTable(ours) || !isTable(theirs)) return CONFLICT;
  const entries = Object.keys({ ...ours, ...theirs }).map((key) => {
    const sides = [base, ours, theirs].map((side) => own(side, key));
    return [key, mergeValues(sides, isSet, [...path, key])];
  });
  if (entries.some(([, value]) => value === CONFLICT)) return CONFLICT;
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Ours without what they removed, and then what they added. */
export function mergeSets(base: string[], ours: string[], theirs: string[]): string[] {
  const [before, mine, yours] = [new Set(base), new Set(ours), new Set(theirs)];
  return [
    ...ours.filter((item) => yours.has(item) || !before.has(item)),
    ...theirs.filter((item) => !before.has(item) && !mine.has(item)),
  ];
}
