import { isDeepStrictEqual as same } from "node:util";
import { applyEdits, modify, type ParseError, parse } from "jsonc-parser";
import { isTable } from "../../../core/json.ts";
import type { Versions } from "./merge.ts";
import { CONFLICT, mergeValues, own } from "./values.ts";

const SETS = ["files", "keywords", "workspaces", "bundleDependencies", "trustedDependencies", "onlyBuiltDependencies"];

/** Edits our text in place, so that its formatting stays. */
export function mergeJson({ base, ours, theirs }: Versions): string | undefined {
  const errors: ParseError[] = [];
  const sides = [base || "{}", ours, theirs].map((text) => parse(text, errors));
  if (errors.length > 0) return undefined;
  const merged = mergeValues(sides, (path) => SETS.includes(path.at(-1) ?? ""));
  if (merged === CONFLICT) return undefined;

  const indent = /^[ \t]+(?=")/m.exec(ours)?.[0];
  const formattingOptions = indent ? { insertSpaces: indent[0] === " ", tabSize: indent.length } : undefined;
  let text = ours;
  for (const { path, value, before } of edits(sides[1], merged, sides[2], [])) {
    const getInsertionIndex = (keys: string[]) => insertionIndex(keys, path, before);
    text = applyEdits(text, modify(text, path, value, { formattingOptions, getInsertionIndex }));
  }
  return text;
}

interface KeyEdit {
  path: string[];
  value: unknown;
  /** The keys that follow it on their side. */
  before: string[];
}

function edits(ours: unknown, merged: unknown, theirs: unknown, path: string[], before: string[] = []): KeyEdit[] {
  if (!isTable(ours) || !isTable(merged)) return same(ours, merged) ? [] : [{ path, value: merged, before }];
  const order = isTable(theirs) ? Object.keys(theirs) : [];
  return Object.keys({ ...ours, ...merged }).flatMap((key) =>
    edits(own(ours, key), own(merged, key), own(theirs, key), [...path, key], order.slice(order.indexOf(key) + 1)),
  );
}

/** Package managers keep dependencies sorted. Other keys go where their author put them, which matters in `exports`. */
function insertionIndex(keys: string[], path: string[], before: string[]): number {
  const key = path.at(-1) ?? "";
  const index = /dependencies$/i.test(path.at(-2) ?? "")
    ? keys.findIndex((other) => other.localeCompare(key, "en") > 0)
    : keys.findIndex((other) => before.includes(other));
  return index < 0 ? keys.length : index;
}
