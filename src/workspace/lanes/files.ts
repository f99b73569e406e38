import { execFile } from "node:child_process";
import { lstatSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { promisify } from "node:util";

export const runProgram = promisify(execFile);

/** Also removes read-only folders, which Go's cache and some tests leave. */
export async function removeTree(path: string | Buffer): Promise<void> {
  try {
    await rm(path, { recursive: true, force: true });
  } catch (error) {
    if (!lstatSync(path).isDirectory()) throw error;
    await runProgram("chmod", ["-R", "u+rwX", path.toString()]);
    await rm(path, { recursive: true, force: true });
  }
}

/** Git compares an index's own time with its files' to know which may have changed unseen, so the time is kept. */
export function copyIndex(from: string, to: string): Promise<void> {
  return cp(from, to, { preserveTimestamps: true });
}
