import type { Tracker } from "./open.ts";

/** By the name that `--tracker` takes. Only the one in use is loaded, with its SDK. */
export const TRACKERS = {
  linear: () => import("./linear/tracker.ts"),
  github: () => import("./github/tracker.ts"),
} satisfies Record<string, () => Promise<Tracker>>;

export type TrackerName = keyof typeof TRACKERS;
