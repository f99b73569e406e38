import { isWithin, realPath } from "./paths.ts";

/** A `private` folder is an empty, writable one for each command, in place of the machine's. */
export type Access = "hidden" | "private" | "read" | "write";

/** The one description of a place's files, from which both the sandbox and the file tools' guards are made. */
export interface Rule {
  path: string;
  access: Access;
  /** A file that commands see instead of this hidden one. */
  standIn?: string;
}

export function rulesFor(access: Access, paths: string[]): Rule[] {
  return paths.map((path) => ({ path: realPath(path), access }));
}

/** Puts parents before their children. Of two rules for one path, the later is kept. */
export function parentsFirst(rules: Rule[]): Rule[] {
  const byPath = new Map(rules.map((rule) => [rule.path, rule]));
  return [...byPath.values()].sort((a, b) => a.path.length - b.path.length);
}

/** The nearest of the settled rules decides. What no rule covers can be read. */
export function accessTo(path: string, rules: Rule[]): Access {
  return rules.findLast((rule) => isWithin(path, rule.path))?.access ?? "read";
}

export function isVisible(access: Access): boolean {
  return access === "read" || access === "write";
}
