import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { unlessUnreadable } from "../../store/files.ts";

const MAX_LINKS = 40;

export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path === folder || path[folder.length] === "/" || folder.endsWith("/"));
}

/** Where a write to this absolute path would land: links are followed, also those whose target does not exist yet. */
export function realPath(path: string, links = 0): string {
  // Most of the paths that a sandbox hides are absent, and an error for each would be slow.
  const real = unlessUnreadable(() => (existsSync(path) ? realpathSync.native(path) : undefined), undefined);
  if (real || dirname(path) === path) return real ?? path;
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
  const read = () => (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined);
  return unlessUnreadable(read, undefined);
}
