import { parse, TomlError } from "smol-toml";
import { isTable } from "../../../core/json.ts";
import { mergeHunks, repeatsAName, requirementName } from "./lines.ts";
import type { Versions } from "./merge.ts";
import { CONFLICT, mergeValues, own } from "./values.ts";

function isSet(path: string[]): boolean {
  return path.some((key) => /dependenc|^members$/.test(key));
}

/** Merges the lines, and trusts the result only if it means what a merge of the data means. */
export function mergeToml({ base, ours, theirs, marked }: Versions): string | undefined {
  const text = mergeHunks(marked);
  if (text === undefined) return undefined;
  try {
    const sides = [base, ours, theirs].map((side) => parse(side));
    const expected = mergeValues(sides, isSet);
    return expected !== CONFLICT && agrees([parse(text), expected, sides[1], sides[2]], []) ? text : undefined;
  } catch (error) {
    if (error instanceof TomlError) return undefined;
    throw error;
  }
}

function agrees(sides: unknown[], path: string[]): boolean {
  const [actual, expected] = sides;
  if (isTable(actual) && isTable(expected)) {
    const at = (key: string) => sides.map((side) => own(side, key));
    return Object.keys({ ...actual, ...expected }).every((key) => agrees(at(key), [...path, key]));
  }
  if (!Array.isArray(actual) || !Array.isArray(expected) || !isSet(path)) {
    return JSON.stringify(actual) === JSON.stringify(expected);
  }
  const sorted = (items: unknown[]) => String(items.map((item) => JSON.stringify(item)).sort());
  const names = (side: unknown) => (Array.isArray(side) ? side.map((item) => requirementName(String(item))) : []);
  return sorted(actual) === sorted(expected) && !repeatsAName(names(actual), names(sides[2]), names(sides[3]));
}
