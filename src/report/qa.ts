import type { RunState } from "../core/state.ts";
import { clip, count } from "../core/text.ts";
import { evidenceOf } from "./evidence.ts";
import { fixesOf } from "./fixes.ts";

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

export function nextAfterQa({ charter, history, status }: RunState): string {
  const close = `slipway close ${charter.run}${status === "approved" ? "" : " --partial"}`;
  const record = history.length > 0 || status === "approved" ? `, then ${close} to record the marks and stories` : "";
  return `slipway report ${charter.run}${record}`;
}
