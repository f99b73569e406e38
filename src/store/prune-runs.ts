import { existsSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../core/errors.ts";
import { journalPath } from "./journal-reader.ts";
import { isLive, listRuns, readRun, runDir } from "./runs.ts";

export const LOG_FILE = "slipway.log";

const KEEP_MS = 30 * 24 * 3600 * 1000;
/** The journal says the same, or the checks can run again. */
const REPLACEABLE = [LOG_FILE, "results"];
/** A person may want these for as long as the run is open. */
const EVIDENCE = ["screenshots", "steps"];

/** Drops the bulk of runs that were not touched for thirty days. Journals, plans and reports stay. */
export async function pruneRuns(root: string, note: (text: string) => void): Promise<void> {
  for (const run of listRuns(root)) {
    const dir = runDir(root, run);
    try {
      if (Date.now() - statSync(journalPath(dir)).mtimeMs < KEEP_MS || (await isLive(root, run))) continue;
      const isOver = EVIDENCE.some((name) => existsSync(join(dir, name))) && readRun(root, run).ended;
      for (const name of [...REPLACEABLE, ...(isOver ? EVIDENCE : [])])
        await rm(join(dir, name), { recursive: true, force: true });
    } catch (error) {
      note(`The old run ${run} was left as it is: ${messageOf(error)}`);
    }
  }
}
