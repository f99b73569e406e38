// A long run's state at some point of its journal, so that looking at the run need not read it all.
// It is only a cache: the writer always folds the whole journal, and any doubt about it is settled by ignoring it.
import { readFileSync, renameSync, rm, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { RunState } from "../core/state.ts";
import { type Position, readTail } from "./journal-reader.ts";

const CHECKPOINT_FILE = "checkpoint";

const LEAST_BYTES = 1 << 18;

export interface Checkpoint extends Position {
  state: RunState;
}

/** The gaps grow with the journal, so that all checkpoints together cost a fixed share of it. */
export function isCheckpointDue(last: number, offset: number): boolean {
  return offset - last >= Math.max(LEAST_BYTES, last / 8);
}

export function writeCheckpoint(dir: string, checkpoint: Checkpoint): void {
  const path = join(dir, CHECKPOINT_FILE);
  // Any process that reads the run may write one.
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, serialize({ ...checkpoint, stamp: stampOf(dir, checkpoint.offset) }), { flag: "wx" });
    renameSync(draft, path);
  } catch {
    rm(draft, () => {});
  }
}

export function readCheckpoint(dir: string): Checkpoint | undefined {
  try {
    const checkpoint = deserialize(readFileSync(join(dir, CHECKPOINT_FILE)));
    return checkpoint.stamp === stampOf(dir, checkpoint.offset) ? checkpoint : undefined;
  } catch {
    return undefined;
  }
}

/** It holds for this installation's fold, and for a journal that still has these bytes at that point. */
function stampOf(dir: string, offset: number): string {
  return `${statSync(new URL(import.meta.url)).ctimeMs} ${readTail(dir, offset).toString("base64")}`;
}
