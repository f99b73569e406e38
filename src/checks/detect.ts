import type { Check } from "../core/evidence.ts";
import { detectNode } from "./detect-node.ts";
import { detectGo, detectPython, detectRust } from "./detect-others.ts";
import type { Found } from "./detect-tree.ts";
import type { Tree } from "./tree.ts";

const ORDER = ["lint", "types", "build", "unit", "e2e"];

/** A project's checks, from the files of a commit. Nothing is run. */
export async function detectChecks(tree: Tree): Promise<Check[]> {
  const found = (
    await Promise.all([detectNode, detectPython, detectGo, detectRust].map((detect) => detect(tree)))
  ).flat();
  const taken = new Set<string>();
  // A name depends on the check's own folder, so that a new package renames no other's checks.
  const named = found.map(({ dir, language, ...check }: Found): Check => {
    const base = [check.kind === "unit" ? "test" : check.kind, ...(dir === "." ? [] : [dir])].join(":");
    const name = taken.has(base) ? `${base}:${check.tool ?? language}` : base;
    taken.add(name);
    return { name, ...check, ...(dir === "." ? {} : { cwd: dir }) };
  });
  return named.sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
}
