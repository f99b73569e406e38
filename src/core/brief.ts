// A run that begins with raw notes: two errands make a brief of them, and once approved it is the run's request.
import type { Errand } from "./errands.ts";
import type { Handlers, RunState } from "./state.ts";
import type { Step } from "./steps.ts";

export const FRAME = "framed notes";
export const REFINE = "brief";

/** Only while it is not yet the run's request. */
export interface BriefState {
  cleared: boolean;
  /** What a person wants changed. */
  feedback?: string;
}

export const briefHandlers: Handlers = {
  "errands.added"(state, { errands }) {
    if (errands.some(({ id }) => id === REFINE)) state.brief = { cleared: false };
  },
  "brief.answered"(state, { feedback }) {
    if (state.brief) state.brief = { cleared: feedback === undefined, feedback };
  },
  "work.added"(state) {
    state.brief = undefined;
  },
};

export function briefSteps(state: RunState): Step[] {
  if (state.openErrands.has(REFINE)) return [];
  return [{ kind: briefIsWaiting(state) && state.limits.answers !== "defaults" ? "ask-brief" : "take-brief" }];
}

export function briefErrand({ errands }: RunState): Errand {
  return errands.get(REFINE)?.errand as Errand;
}

export function briefIsWaiting({ brief, openErrands }: RunState): boolean {
  return brief !== undefined && !brief.cleared && brief.feedback === undefined && !openErrands.has(REFINE);
}
