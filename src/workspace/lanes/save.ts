import { existsSync } from "node:fs";
import { messageOf } from "../../core/errors.ts";
import type { Repo } from "../git/repo.ts";
import type { Slot, Work } from "./slot.ts";
import { snapshot } from "./snapshot.ts";

export const SAVE_MESSAGE = "Save work in progress";

/** Commits the lane's files as one child of `base`, and sets the ref of the work that the lane holds. */
export async function save(repo: Repo, slot: Slot, base: string): Promise<string> {
  const tree = await snapshot(repo, slot);
  const { work } = slot.state;
  const commit = (tree === work?.tree && work.known.at(-1)) || (await repo.commitTree(tree, [base], SAVE_MESSAGE));
  if (work) await publish(repo, slot, work, { tree, commit });
  return commit;
}

/** Ends a task's hold on a lane. Returns the ref to which it saved edits, if any were unsaved. */
export async function rescue(repo: Repo, slot: Slot): Promise<string | undefined> {
  const { work, held } = slot.state;
  if (!held || !work) return undefined;
  const tree = existsSync(slot.dir) ? await snapshot(repo, slot) : work.tree;
  const ref = tree === work.tree ? undefined : await saveLate(repo, slot, work, tree);
  slot.update({ held: false });
  return ref;
}

/** False when the edits could not be saved, so that the lane must not be wiped. */
export async function tryRescue(repo: Repo, slot: Slot, note: (text: string) => void): Promise<boolean> {
  try {
    const ref = await rescue(repo, slot);
    if (ref && ref !== slot.state.work?.ref) note(`Edits that were left in a lane are saved in ${ref}.`);
    return true;
  } catch (error) {
    note(`The edits in ${slot.dir} could not be saved, so it is left as it is: ${messageOf(error)}`);
    return false;
  }
}

async function saveLate(repo: Repo, slot: Slot, work: Work, tree: string): Promise<string> {
  const [commit, current = ""] = await Promise.all([
    repo.commitTree(tree, [work.base], SAVE_MESSAGE),
    repo.resolve(work.ref),
  ]);
  if (work.known.includes(current) && (await publish(repo, slot, work, { tree, commit }, current))) return work.ref;
  // The task went on elsewhere, and its ref holds newer work.
  const aside = `refs/slipway/rescued/${commit.slice(0, 12)}`;
  await repo.setRef(aside, commit);
  slot.update({ work: undefined });
  return aside;
}

async function publish(
  repo: Repo,
  slot: Slot,
  work: Work,
  saved: { tree: string; commit: string },
  expected?: string,
): Promise<boolean> {
  // Recorded first: after a kill in between, either value of the ref is known as this lane's.
  slot.update({ work: { ...work, known: [saved.commit, ...work.known] } });
  const isSet = await repo.setRef(work.ref, saved.commit, expected);
  if (isSet) slot.update({ work: { ...work, tree: saved.tree, known: [saved.commit] } });
  return isSet;
}
