// The folders under .slipway/runs, and which run a command means.
import { existsSync, mkdirSync, readdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../core/errors.ts";
import type { Event } from "../core/events.ts";
import type { RunState } from "../core/state.ts";
import { some } from "../core/text.ts";
import { JournalReader, journalPath, lockPath, readTail } from "./journal-reader.ts";
import { isLocked } from "./lock.ts";
import { isStateCacheDue, readStateCache, writeStateCache } from "./state-cache.ts";

const START_ONE = 'Start one with `slipway build "what you want"`.';

/** The top of the repository that holds `dir`, or `dir` itself when there is none. */
export function projectRoot(dir: string): string {
  if (!existsSync(dir)) throw new UsageError(`${dir} does not exist.`, "Give -C an existing folder.");
  const start = realpathSync(dir);
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  return start;
}

export function runsDir(root: string): string {
  return join(root, ".slipway", "runs");
}

export function runDir(root: string, run: string): string {
  return join(runsDir(root), run);
}

/** Makes the folder, and hides from git what must never be committed. */
export function prepareRunsDir(root: string): void {
  mkdirSync(runsDir(root), { recursive: true });
  const ignores = {
    [join(runsDir(root), ".gitignore")]: "*\n",
    [join(root, ".slipway", ".gitignore")]: ".env\n.gitignore\n",
  };
  // A full disk leaves such a file empty.
  for (const [path, text] of Object.entries(ignores)) if (!hasContent(path)) writeFileSync(path, text);
}

/** Names, the most recently active first. */
export function listRuns(root: string): string[] {
  if (!existsSync(runsDir(root))) return [];
  const runs = readdirSync(runsDir(root), { withFileTypes: true }).flatMap((entry) => {
    const stats = entry.isDirectory() && statSync(journalPath(runDir(root, entry.name)), { throwIfNoEntry: false });
    return stats && !neverBegan(runDir(root, entry.name)) ? [{ name: entry.name, changed: stats.mtimeMs }] : [];
  });
  return runs.sort((a, b) => b.changed - a.changed).map(({ name }) => name);
}

/** An empty journal with no step's file beside it: there is no progress to lose. */
export function neverBegan(dir: string): boolean {
  return !hasContent(journalPath(dir)) && !existsSync(join(dir, "steps"));
}

function hasContent(path: string): boolean {
  return Boolean(statSync(path, { throwIfNoEntry: false })?.size);
}

export function readRun(root: string, run: string): RunState {
  const dir = runDir(root, run);
  const cache = readStateCache(dir);
  const reader = new JournalReader(dir, cache);
  const state = reader.fold(cache?.state);
  const { offset, line } = reader;
  // An upgrade outdates every state cache, and a finished run has no writer to make another.
  if (isStateCacheDue(cache?.offset ?? 0, offset)) writeStateCache(dir, { state, offset, line });
  return state;
}

/** Whether a process is at work on the run now. */
export function isLive(root: string, run: string): Promise<boolean> {
  return isLocked(lockPath(runDir(root, run)));
}

/** The run that is named, else the latest that is still open. With `orEnded`, else the latest of all. */
export function pickRun(root: string, name?: string, { orEnded = false } = {}): RunState {
  const runs = listRuns(root);
  if (name !== undefined) {
    const run = name.replace(/^slipway\//, "");
    if (runs.includes(run)) return readRun(root, run);
    throw new UsageError(`There is no run named ${run}.`, runs.length > 0 ? `There are: ${some(runs)}.` : START_ONE);
  }
  let latest: RunState | undefined;
  for (const run of runs) {
    if (latest && latest.ended !== "done" && isPlainlyOver(root, run)) continue;
    const state = readRun(root, run);
    if (!state.ended) return state;
    // Finished errands are the latest only where nothing else has run.
    if (!latest || (latest.ended === "done" && state.ended !== "done")) latest = state;
  }
  if (orEnded && latest) return latest;
  throw new UsageError(`There is no open run in ${root}.`, START_ONE);
}

/** The latest run with this source, open or not. One that cannot be read is an error, unless it has been left behind. */
export function lastRunOf(root: string, key: string, likelyName: string): RunState | undefined {
  const matches = listRuns(root).filter((run) => {
    try {
      const [first] = new JournalReader(runDir(root, run)).read();
      if (first?.type === "run.started") return first.charter.source.key === key;
    } catch {}
    // Its first line is lost. If the name fits, reading it will say so.
    return run.replace(/-\d+$/, "") === likelyName || run === likelyName;
  });
  let latest: RunState | undefined;
  for (const run of matches) {
    try {
      const state = readRun(root, run);
      if (!state.ended) return state;
      latest ??= state;
    } catch (error) {
      if (!latest) throw error;
    }
  }
  return latest;
}

/** Relative to the project's root. */
export function featureReportPath(run: string, criterion: string): string {
  return `.slipway/runs/${run}/reports/feature-${encodeURIComponent(criterion).slice(0, 200)}.json`;
}

/** The most recently active first. One damaged journal must not stop work that has another source. */
export function readableRuns(root: string, runs = listRuns(root)): RunState[] {
  return runs.flatMap((run) => {
    try {
      return readRun(root, run);
    } catch {
      return [];
    }
  });
}

/** Those of the readable runs that have not ended. */
export function openRuns(root: string): RunState[] {
  return readableRuns(root, possiblyOpenRuns(root)).filter(({ ended }) => !ended);
}

/** Names. It costs next to nothing for each closed run. */
export function possiblyOpenRuns(root: string): string[] {
  return listRuns(root).filter((run) => !isPlainlyOver(root, run));
}

/** By its last event alone, so false proves nothing. */
function isPlainlyOver(root: string, run: string): boolean {
  try {
    const last: Event = JSON.parse(readTail(runDir(root, run)).toString().split("\n").at(-2) ?? "");
    return last.type === "run.closed" || last.type === "run.discarded";
  } catch {
    return false;
  }
}
