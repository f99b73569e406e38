import { paragraphs, section } from "../agents/prompt-parts.ts";
import { freshId } from "../core/text.ts";
import type { Performer } from "./context.ts";
import { activeIntake, describeCriteria, describeKnown, describeWork, knownCriteria } from "./intake-prompts.ts";
import { consult } from "./session.ts";

export const specify: Performer<"specify"> = async (step, context) => {
  const { state } = context;
  const intake = activeIntake(state);
  const spec = await consult(context, step, {
    output: "spec",
    commit: state.tip,
    prompt: paragraphs(
      describeWork(intake),
      describeKnown(knownCriteria(state)),
      intake.specFeedback && describeCriteria(intake.criteria),
      section("Revise your spec", intake.specFeedback),
    ),
    complain: ({ criteria }) =>
      criteria.length === 0 || criteria.some(({ text }) => !text.trim())
        ? "Give at least one criterion, and text for each."
        : undefined,
  });
  const taken = new Set(state.criteria.keys());
  const criteria = spec.criteria.map((criterion) => {
    const id = freshId(criterion.id.trim().replace(/[\s,[\]]+/g, "-") || "C", taken);
    taken.add(id);
    return { ...criterion, id };
  });
  return [{ type: "spec.written", spec: { ...spec, criteria } }];
};

export const reviewSpec: Performer<"review-spec"> = async (step, context) => {
  const intake = activeIntake(context.state);
  const { findings } = await consult(context, step, {
    output: "review",
    commit: context.state.tip,
    prompt: paragraphs(describeWork(intake), describeCriteria(intake.criteria)),
  });
  return [{ type: "spec.reviewed", findings }];
};
