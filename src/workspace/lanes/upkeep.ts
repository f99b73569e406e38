import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { namesIn } from "../../store/files.ts";
import type { Repo } from "../git/repo.ts";
import { quartersIn } from "../sandbox/quarters.ts";
import { removeTree } from "./files.ts";
import { rescue } from "./save.ts";
import { laneNames, readState, Slot } from "./slot.ts";
import { removeWorktree } from "./worktree.ts";

const KEEP_MS = 14 * 24 * 3600 * 1000;

type Note = (text: string) => void;

export interface Cleaned {
  /** The lanes' folders. */
  removed: string[];
  /** Refs to which unsaved work went first. */
  saved: string[];
}

/** A lane that fails is named and left as it is. */
async function eachIdle(home: string, names: string[], use: (slot: Slot) => Promise<void>, note?: Note): Promise<void> {
  for (const name of names) {
    const slot = Slot.claim(home, name);
    if (!slot) continue;
    try {
      await use(slot);
    } catch (error) {
      note?.(`The lane ${slot.dir} was left as it is: ${messageOf(error)}`);
    } finally {
      slot.lock.release();
    }
  }
}

/** Saves the edits that a killed process left in its lanes. Returns the refs. */
export async function recoverLanes(repo: Repo, note?: Note): Promise<string[]> {
  const refs: Array<string | undefined> = [];
  const held = laneNames(repo.home).filter((name) => readState(repo.home, name).held);
  await eachIdle(repo.home, held, async (slot) => void refs.push(await rescue(repo, slot)), note);
  return refs.filter((ref) => ref !== undefined);
}

/** Removes Slipway's own idle lanes, saving their work first. */
export function cleanLanes(repo: Repo, note?: Note): Promise<Cleaned> {
  return removeLanes(repo, laneNames(repo.home), note);
}

async function removeLanes(repo: Repo, names: string[], note?: Note): Promise<Cleaned> {
  const cleaned: Cleaned = { removed: [], saved: [] };
  const remove = async (slot: Slot) => {
    const ref = await rescue(repo, slot);
    if (ref) cleaned.saved.push(ref);
    await removeWorktree(repo.gitDir, slot);
    cleaned.removed.push(slot.dir);
  };
  await eachIdle(repo.home, names, remove, note);
  return cleaned;
}

/** Drops the lanes, agents' quarters and caches, of any repository, that were not used for two weeks. */
export async function pruneLanes(repo: Repo, note?: Note): Promise<void> {
  const isOld = (time = 0) => Date.now() - time > KEEP_MS;
  for (const home of namesIn(dirname(repo.home)).map((name) => join(dirname(repo.home), name))) {
    const marker = join(home, "repository");
    if (!existsSync(marker)) continue;
    const gitDir = readFileSync(marker, "utf8");
    for (const dir of namesIn(quartersIn(home)).map((name) => join(quartersIn(home), name))) {
      if (isOld(statSync(dir, { throwIfNoEntry: false })?.mtimeMs)) await removeTree(dir);
    }
    const old = laneNames(home).filter((name) => isOld(readState(home, name).usedAt));
    if (home === repo.home) await removeLanes(repo, old, note);
    else {
      // Unsaved work waits for its own repository's next run, unless that repository is gone.
      const drop = async (slot: Slot) => {
        if (!slot.state.held || !existsSync(gitDir)) await removeWorktree(gitDir, slot);
      };
      await eachIdle(home, old, drop, note);
    }
    if (laneNames(home).length > 0 || !isOld(statSync(marker).mtimeMs)) continue;
    await removeTree(existsSync(gitDir) ? join(home, "cache") : home);
  }
}
