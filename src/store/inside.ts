import { realpathSync } from "node:fs";
import { sep } from "node:path";

/** Whether an existing path, with its links resolved, is `root` or lies under it. */
export function staysInside(root: string, path: string): boolean {
  return (realpathSync(path) + sep).startsWith(realpathSync(root) + sep);
}
