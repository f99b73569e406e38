import { realpathSync } from "node:fs";
import { relative, sep } from "node:path";

const SECRET_PATH = /(^|\/)(\.git\/|\.npmrc$|\.env(?!\.(example|sample|template)$)(\.[^/]*|rc)?$|[^/]*\.(pem|key)$)/i;

/** Whether an existing path, with its links resolved, is `root` or lies under it. */
export function staysInside(root: string, path: string): boolean {
  return (realpathSync(path) + sep).startsWith(realpathSync(root) + sep);
}

/** A committed link or import must not carry the user's other files, or the checkout's untracked keys, into a prompt. */
export function isShareable(root: string, path: string): boolean {
  return staysInside(root, path) && !SECRET_PATH.test(relative(realpathSync(root), realpathSync(path)));
}
