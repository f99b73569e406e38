import type { Happening } from "../core/events.ts";
import type { Step } from "../core/steps.ts";
import { accept } from "./accept.ts";
import { critique, design, judge } from "./advise-plan.ts";
import { approve, ask, askTask } from "./ask.ts";
import { assign } from "./assign.ts";
import { baseline } from "./baseline.ts";
import { askBrief, takeBrief } from "./brief.ts";
import { check } from "./check.ts";
import type { Performer, StepContext } from "./context.ts";
import { develop } from "./develop.ts";
import { errand } from "./errand.ts";
import { expand } from "./expand.ts";
import { evaluate, fixGoal, investigate, propose, sprint } from "./goal.ts";
import { merge } from "./merge.ts";
import { plan } from "./plan.ts";
import { adopt, showPlan } from "./plan-file.ts";
import { review } from "./review.ts";
import { seal } from "./seal.ts";
import { reviewSpec, specify } from "./specify.ts";
import { survey } from "./survey/survey.ts";
import { validate } from "./validate.ts";

const PERFORMERS: { [Kind in Step["kind"]]: Performer<Kind> } = {
  baseline: (step, context) => (context.state.charter.verifies ? survey : baseline)(step, context),
  errand,
  "ask-brief": askBrief,
  "take-brief": takeBrief,
  specify,
  expand,
  ask,
  "review-spec": reviewSpec,
  design,
  plan,
  critique,
  judge,
  "show-plan": showPlan,
  approve,
  adopt,
  develop,
  "ask-task": askTask,
  merge,
  check,
  accept,
  review,
  propose,
  "fix-goal": fixGoal,
  sprint,
  validate,
  evaluate,
  investigate,
  assign,
  seal,
};

export function perform(step: Step, context: StepContext): Promise<Happening[]> {
  return (PERFORMERS[step.kind] as Performer<Step["kind"]>)(step, context);
}
