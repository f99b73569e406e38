// What every way of opening a run shares.
import { join } from "node:path";
import { Journal } from "../store/journal.ts";
import { withLock } from "../store/lock.ts";
import { prepareRunsDir, runDir, runsDir } from "../store/runs.ts";
import type { OpenedRun } from "./begin-run.ts";

/** Two copies that start together must find one run, not make two. */
export function openAlone(root: string, findOrBegin: () => Promise<OpenedRun>): Promise<OpenedRun> {
  prepareRunsDir(root);
  return withLock(join(runsDir(root), ".lock"), findOrBegin);
}

/** A run that exists, with nothing new to tell it. */
export async function openAsItIs(root: string, run: string): Promise<OpenedRun> {
  return { journal: await Journal.open(runDir(root, run)), news: [], choices: {} };
}
