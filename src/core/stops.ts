// A sitting may be asked for only a part of the route.
import type { Obstacle } from "./caps.ts";
import type { RunState } from "./state.ts";
import type { Step } from "./steps.ts";
import { planWaitsIn } from "./waiting.ts";

const PLANNING = new Set<Step["kind"]>([
  "baseline",
  "specify",
  "expand",
  "ask",
  "review-spec",
  "design",
  "plan",
  "critique",
  "judge",
  "show-plan",
]);

/** Set when the step lies beyond what this sitting is for. */
export function beyondSitting({ limits, intakes, charter, pausedFor }: RunState, { kind }: Step): Obstacle | undefined {
  if (!limits.only || kind === "errand") return undefined;
  if (limits.only === "errands") return pausedFor ?? { reason: "The run has work left.", next: "slipway resume" };
  const [intake] = intakes;
  if (PLANNING.has(kind) || (kind === "adopt" && !intake?.shown)) return undefined;
  if (!intake?.shown || intake.approved) return { reason: "The plan is approved.", next: "slipway sprint" };
  return { reason: planWaitsIn(charter.run), next: "slipway approve, then slipway sprint" };
}
