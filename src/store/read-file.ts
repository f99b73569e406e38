import { readFileSync, statSync } from "node:fs";
import { messageOf, UsageError } from "../core/errors.ts";
import { decodeText } from "./text.ts";

const LIMIT_MB = 20;

/** Reads settings, a role or notes. Whatever is wrong with the file is the person's to mend, and is named. */
export function readTextFile(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > LIMIT_MB * 1024 * 1024) throw new Error(`it is larger than ${LIMIT_MB} MB`);
    return decodeText(readFileSync(path));
  } catch (error) {
    throw new UsageError(`${path} cannot be read: ${messageOf(error)}.`, "Mend that, then run the same command again.");
  }
}
