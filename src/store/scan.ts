import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../core/errors.ts";
import { entriesIn, isFolder } from "./files.ts";

/** Deep enough for `~/code/host/owner/group/name`, and shallow enough to scan a home folder. */
const DEEPEST = 5;
const NOT_PROJECTS = new Set(["node_modules", "vendor", "venv", "__pycache__", "Library"]);

/**
 * The repositories at or under `dir`, as sorted real paths. It follows no links, and looks into no hidden folder
 * and no repository but `dir` itself, which may be one that holds the others.
 */
export function findProjects(dir: string): string[] {
  if (!isFolder(dir)) throw new UsageError(`${dir} is not a folder.`, "Give --scan an existing folder.");
  const found: string[] = [];
  const visit = (folder: string, depth: number): void => {
    const isRepository = existsSync(join(folder, ".git"));
    if (isRepository) found.push(folder);
    if ((isRepository && depth > 0) || depth === DEEPEST) return;
    for (const entry of entriesIn(folder)) {
      if (entry.isDirectory() && !entry.name.startsWith(".") && !NOT_PROJECTS.has(entry.name))
        visit(join(folder, entry.name), depth + 1);
    }
  };
  visit(realpathSync(dir), 0);
  return found.sort();
}
