// A checkpoint lies between two stages. A sitting may be held to so many stages: to one, with `--step`.
import type { Obstacle } from "./caps.ts";
import type { Handlers, RunState } from "./state.ts";
import type { Step } from "./steps.ts";
import { count } from "./text.ts";

export type Stage = "the spec" | "the spec review" | "planning" | "development" | "review";

const STAGES: Partial<Record<Step["kind"], Stage>> = {
  specify: "the spec",
  expand: "the spec",
  "review-spec": "the spec review",
  design: "planning",
  plan: "planning",
  critique: "planning",
  judge: "planning",
  develop: "development",
  review: "review",
};

export const checkpointHandlers: Handlers = {
  "sitting.started"(state) {
    state.stages = { count: 0 };
  },
  "step.started"(state, { step }) {
    const stage = stageOf(state, step);
    if (stage && stage !== state.stages.last) state.stages = { last: stage, count: state.stages.count + 1 };
  },
};

/** Set when the step begins a stage that this sitting may not take. */
export function atCheckpoint(state: RunState, step: Step): Obstacle | undefined {
  const { limits, stages, team } = state;
  if (stages.count < (limits.maxStages ?? Number.POSITIVE_INFINITY)) return undefined;
  const stage = stageOf(state, step);
  if (!stage || stage === stages.last) return undefined;
  const where = `Checkpoint: after ${stages.last}, and before ${stage}.`;
  if (limits.stepwise) return { reason: where, next: "slipway resume --step, or slipway resume --auto" };
  const why = `${team.manifest} allows ${count(stages.count, "checkpoint")} at a time.`;
  return { reason: `${where} ${why}`, next: "slipway resume" };
}

/** A review that trails development is part of it. */
function stageOf({ ready, byStatus }: RunState, { kind }: Step): Stage | undefined {
  return kind === "review" && ready.length + byStatus.running.size > 0 ? undefined : STAGES[kind];
}
