// A long run's state at some point of its journal, so that looking at the run need not read it all.
// It is only a cache: the writer always folds the whole journal, and any doubt about it is settled by ignoring it.
import { readFileSync, renameSync, rm, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { RunState } from "../core/state.ts";
import { type Position, readTail } from "./journal-reader.ts";

const CACHE_FILE = "state.cache";

const LEAST_BYTES = 1 << 18;

export interface StateCache extends Position {
  state: RunState;
}

/** The gaps grow with the journal, so that all writes together cost a fixed share of it. */
export function isStateCacheDue(last: number, offset: number): boolean {
  return offset - last >= Math.max(LEAST_BYTES, last / 8);
}

export function writeStateCache(dir: string, cache: StateCache): void {
  const path = join(dir, CACHE_FILE);
  // Any process that reads the run may write one.
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, serialize({ ...cache, stamp: stampOf(dir, cache.offset) }), { flag: "wx" });
    renameSync(draft, path);
  } catch {
    rm(draft, () => {});
  }
}

export function readStateCache(dir: string): StateCache | undefined {
  try {
    const cache = deserialize(readFileSync(join(dir, CACHE_FILE)));
    return cache.stamp === stampOf(dir, cache.offset) ? cache : undefined;
  } catch {
    return undefined;
  }
}

/** It holds for this installation's fold, and for a journal that still has these bytes at that point. */
function stampOf(dir: string, offset: number): string {
  return `${statSync(new URL(import.meta.url)).ctimeMs} ${readTail(dir, offset).toString("base64")}`;
}
