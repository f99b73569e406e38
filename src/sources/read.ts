import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { messageOf } from "../core/errors.ts";
import { inspect, refused } from "./inspect.ts";
import { Damage, MAX_BYTES } from "./limits.ts";
import type { Backlog } from "./types.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

/** A file that is missing or damaged gives a problem of severity `error`, not an exception. */
export async function readSource(path: string): Promise<Backlog> {
  let bytes: Uint8Array;
  try {
    // One byte past the limit is enough to refuse a file of any size.
    bytes = await buffer(createReadStream(path, { end: MAX_BYTES }));
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
    return refused(new Damage(`Cannot read ${path}: ${cause}.`));
  }
  return parseSource(bytes, basename(path));
}

/** The content decides the format. The name only says that a `.json` file has to be JSON. */
export function parseSource(bytes: Uint8Array, name: string): Backlog {
  return inspect(bytes, name).backlog;
}
