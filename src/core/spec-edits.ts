// A spec's review holds for the text that was reviewed. What a person edits is reviewed again.
import type { Handlers, Intake, RunState } from "./state.ts";
import { oneLine } from "./text.ts";
import type { Criterion } from "./work.ts";

export const specEditHandlers: Handlers = {
  "spec.written"(state, { spec, hash }) {
    Object.assign(state, { specInFile: spec, specHash: hash });
  },
  "spec.edited"(state, { spec, hash }) {
    Object.assign(state, { specInFile: spec ?? state.specInFile, specHash: hash });
    const [intake] = state.intakes;
    if (!spec || !intake?.spec) return;
    const afresh: Partial<Intake> = {
      spec,
      criteria: spec.criteria,
      edited: true,
      specFindings: undefined,
      specFeedback: undefined,
      tasks: [],
      drafted: false,
      critique: undefined,
      judgement: undefined,
      judgements: 0,
      shown: false,
      approved: false,
    };
    Object.assign(intake, afresh);
  },
  "spec.reviewed"({ intakes: [intake] }) {
    if (!intake?.edited) return;
    // No role rewrites what a person wrote. Doubts go back to them.
    intake.specFeedback = undefined;
    if (intake.specFindings?.length) intake.approved = false;
  },
};

export function awaitsEditReview(intake: Intake): boolean {
  return intake.edited === true && !intake.specFindings;
}

/** Whether a plan that was edited by hand says something new about what is to be built, in a run that has a spec. */
export function editsSpec({ specHash, team }: RunState, before: Criterion[], after: Criterion[]): boolean {
  if (specHash === undefined && !team.manifest) return false;
  const words = (criteria: Criterion[]): string =>
    criteria
      .map(({ text, steps = [] }) => oneLine([text, ...steps].join(" ")))
      .sort()
      .join("\n");
  return words(before) !== words(after);
}
