import type { Repo } from "../git/repo.ts";
import { tryRescue } from "./save.ts";
import { type LaneState, laneNames, type Pool, readState, Slot } from "./slot.ts";

export function lanesOf(repo: Repo, pool: Pool): string[] {
  return laneNames(repo.home).filter((name) => name.startsWith(`${pool}-`));
}

/** The idle lane that suits `ref` best, with any work that was left in it saved. */
export async function claimIdle(
  repo: Repo,
  pool: Pool,
  ref: string | undefined,
  note: (text: string) => void,
): Promise<Slot | undefined> {
  const ranked = lanesOf(repo, pool)
    .map((name) => ({ name, state: readState(repo.home, name) }))
    .sort((a, b) => suitability(b.state, ref) - suitability(a.state, ref) || age(a.state, b.state));
  for (const { name } of ranked) {
    const slot = Slot.claim(repo.home, name);
    if (slot && (await tryRescue(repo, slot, note))) return slot;
    slot?.lock.release();
  }
  return undefined;
}

export function claimNew(repo: Repo, pool: Pool): Slot {
  for (let number = 1; ; number++) {
    const slot = Slot.claim(repo.home, `${pool}-${number}`);
    if (slot && !slot.state.usedAt) {
      slot.update({});
      return slot;
    }
    slot?.lock.release();
  }
}

function suitability({ work, held, installed }: LaneState, ref: string | undefined): number {
  if (ref && work?.ref === ref) return held ? 3 : 2;
  return installed?.key ? 1 : 0;
}

/** A task that has just left its lane may come back to it, so that lane goes last. Otherwise the freshest goes first. */
function age(a: LaneState, b: LaneState): number {
  const order = ({ work, usedAt = 0 }: LaneState) => (work ? usedAt : -usedAt);
  return order(a) - order(b);
}
