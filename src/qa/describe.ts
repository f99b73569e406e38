import type { RunState } from "../core/state.ts";
import { clip, count } from "../core/text.ts";
import { evidenceOf } from "../report/evidence.ts";
import { fixesOf } from "../report/fixes.ts";

const SHOWN = 20;

/** Why a run that only verifies was rejected: each fault once, the most urgent first, with the commit to blame. */
export function faultsOf(state: RunState): string[] {
  const faults = fixesOf(evidenceOf(state)).filter(({ blocks }) => blocks);
  const lines = faults
    .slice(0, SHOWN - 1)
    .map(({ message, detail = "" }) =>
      [message, ...clip(detail, 600).split("\n").filter(Boolean).slice(0, 4)].join("\n      "),
    );
  return faults.length > lines.length ? [...lines, `and ${count(faults.length - lines.length, "more fault")}`] : lines;
}
