// Looking at paths that may not be there.
import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from "node:fs";

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** None for a folder that is absent, or closed to us. */
export function entriesIn(folder: string): Dirent[] {
  return unlessUnreadable(() => readdirSync(folder, { withFileTypes: true }), []);
}

export function namesIn(folder: string): string[] {
  return entriesIn(folder).map(({ name }) => name);
}

/** Empty for a file that is absent, or closed to us. */
export function textIn(file: string): string {
  return unlessUnreadable(() => readFileSync(file, "utf8"), "");
}

export function unlessUnreadable<Result>(read: () => Result, otherwise: Result): Result {
  try {
    return read();
  } catch {
    return otherwise;
  }
}
