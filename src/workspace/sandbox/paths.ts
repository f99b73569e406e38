import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";

const MAX_LINKS = 40;

export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path === folder || path[folder.length] === "/" || folder.endsWith("/"));
}

/** Where a write to this absolute path would land: links are followed, also those whose target does not exist yet. */
export function realPath(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return path;
  }
  const parent = realPath(dirname(path), links);
  const named = join(parent, basename(path));
  const target = links < MAX_LINKS ? linkTarget(named) : undefined;
  return target === undefined ? named : realPath(from(parent, target), links + 1);
}

/** Unlike `resolve`, it keeps `..`, which means something else after a link. */
export function from(folder: string, path: string): string {
  return isAbsolute(path) ? path : `${folder}/${path}`;
}

export function expandHome(path: string, home: string): string {
  return path === "~" || path.startsWith("~/") ? home + path.slice(1) : path;
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
