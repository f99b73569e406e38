import type { Versions } from "./merge.ts";
import { mergeSets } from "./values.ts";

const HUNK = /^<{7} .*\r?\n([\s\S]*?)^\|{7}.*\r?\n([\s\S]*?)^={7}\r?\n([\s\S]*?)^>{7} .*\r?\n?/gm;

/** Settles each conflict as a merge of sets of lines. Lines that both sides start or end with stay in place. */
export function mergeHunks(marked: string): string | undefined {
  const merged = marked.replace(HUNK, (_, ...sides: string[]) => {
    const [ours = [], base = [], theirs = []] = sides.slice(0, 3).map((side) => side.match(/[^\n]*\n/g) ?? []);
    const end: string[] = [];
    while (ours.length > 0 && ours.at(-1) === theirs.at(-1)) {
      end.unshift(...ours.splice(-1));
      theirs.pop();
    }
    return [...mergeSets(base, ours, theirs), ...end].join("");
  });
  return /^(<{7}|>{7}) /m.test(merged) ? undefined : merged;
}

export function mergeIgnoreList({ marked }: Versions): string | undefined {
  return mergeHunks(marked);
}

export function requirementName(line: string): string | undefined {
  return /^[a-z\d][\w.-]*(?![\w.-]*[+:/])/i
    .exec(line)?.[0]
    .toLowerCase()
    .replace(/[_.-]+/g, "-");
}

export function mergeRequirements(versions: Versions): string | undefined {
  // An entry with hashes runs over several lines.
  return /\\\r?\n/.test(versions.marked) ? undefined : mergeNamed(versions, requirementName);
}

export function mergeGoMod(versions: Versions): string | undefined {
  const merged = mergeNamed(versions, (line) => /^(?:require\s+|\s+)?([^\s/]\S*)\s+[^\s(]/.exec(line)?.[1]);
  // A block that only one side opened or closed would swallow the other's lines.
  const outsideBlocks = merged?.replace(/^\w+ \(\r?\n(?:(?:[ \t].*)?\r?\n)*\)/gm, "");
  return outsideBlocks === undefined || /^[ \t]+\S|^\)|\($/m.test(outsideBlocks) ? undefined : merged;
}

function mergeNamed(versions: Versions, nameOf: (line: string) => string | undefined): string | undefined {
  const merged = mergeHunks(versions.marked);
  if (merged === undefined) return undefined;
  const names = (text: string) => text.split("\n").map(nameOf);
  return repeatsAName(names(merged), names(versions.ours), names(versions.theirs)) ? undefined : merged;
}

/** Whether the merge holds a name more often than either side did: the two chose different versions of it. */
export function repeatsAName(...lists: Array<Array<string | undefined>>): boolean {
  const [merged = new Map(), ours, theirs] = lists.map((names) => {
    const counts = new Map<string, number>();
    for (const name of names) if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
    return counts;
  });
  return [...merged].some(([name, count]) => count > Math.max(ours?.get(name) ?? 0, theirs?.get(name) ?? 0));
}
