import { knownCriteria } from "../core/draft.ts";
import { isSerious } from "../core/findings.ts";
import { listFindings } from "../core/intake.ts";
import { paragraphs, section } from "../core/prompt-parts.ts";
import { freshId } from "../core/text.ts";
import type { Performer } from "./context.ts";
import { activeIntake, describeCriteria, describeKnown, describeWork } from "./intake-prompts.ts";
import { askRole } from "./session.ts";
import { writeSpec } from "./spec-file.ts";

const EDITED =
  "The person has edited these criteria by hand. Where they depart from the request, take that as meant, and judge them as they stand.";

export const specify: Performer<"specify"> = async (step, context) => {
  const { state } = context;
  const intake = activeIntake(state);
  const spec = await askRole(context, step, {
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
  const written = { ...spec, criteria };
  return [{ type: "spec.written", spec: written, hash: writeSpec(context, written) }];
};

export const reviewSpec: Performer<"review-spec"> = async (step, context) => {
  const intake = activeIntake(context.state);
  const { findings } = await askRole(context, step, {
    output: "review",
    commit: context.state.tip,
    prompt: paragraphs(intake.edited && EDITED, describeWork(intake), describeCriteria(intake.criteria)),
  });
  const reviewed = { type: "spec.reviewed", findings } as const;
  const doubts = listFindings(findings.filter(isSerious));
  // Only the product role's own spec is sent back to it.
  if (!doubts || (intake.request !== undefined && !intake.edited)) return [reviewed];
  const text = `The spec reviewer has doubts:\n${doubts}`;
  const reason = `${text}\nMend your edit, or resume to go on with it as it is.`;
  return [reviewed, intake.edited ? { type: "run.held", reason } : { type: "note", text }];
};
