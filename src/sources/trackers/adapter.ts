import type { Source } from "../../core/charter.ts";
import type { TrackerSource } from "../../core/tracker.ts";
import type { Journal } from "../../store/journal.ts";
import { TRACKERS } from "./all.ts";
import type { Tracker } from "./open.ts";
import type { Adapter } from "./types.ts";

/** A single issue is only a request, and is not followed. */
export function hasBacklog({ tracker }: Source): boolean {
  return tracker !== undefined && (tracker.kind !== "github" || tracker.label !== undefined);
}

export async function adapterFor(root: string, journal: Journal, signal?: AbortSignal): Promise<Adapter> {
  const kept = journal.state.source.tracker as TrackerSource;
  const tracker: Tracker = await TRACKERS[kept.kind]();
  return tracker.adapter(kept, { root, journal, signal });
}
