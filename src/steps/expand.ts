import { paragraphs, section } from "../agents/prompt-parts.ts";
import type { Intake } from "../core/state.ts";
import type { Section } from "../core/work.ts";
import { newCriteria } from "../sources/grow.ts";
import type { Performer } from "./context.ts";
import { activeIntake, describeKnown, knownCriteria } from "./intake-prompts.ts";
import { consult } from "./session.ts";

export const expand: Performer<"expand"> = async (step, context) => {
  const { state } = context;
  const intake = activeIntake(state);
  const { title, text } = intake.sections[step.section] as Section;
  const share = shareOf(intake, step.section);
  const known = [...knownCriteria(state), ...intake.criteria];
  const others = intake.sections.filter((_, index) => index !== step.section).map((other) => other.title);
  let complained = false;
  const spec = await consult(context, step, {
    output: "spec",
    commit: state.tip,
    prompt: paragraphs(
      section("Overview of the spec", intake.context, 30_000),
      section("Sections that others are expanding", others, 6000),
      describeKnown(known),
      section(`Your section, ${step.section + 1} of ${intake.sections.length}: ${title}`, text),
      share !== undefined && `Number of features to write: ${share}.`,
    ),
    complain({ criteria }) {
      // Asked once. A section that still has fewer has no more in it.
      if (complained || criteria.length >= (share ?? 0) || known.length > 0) return undefined;
      complained = true;
      return `You wrote ${criteria.length} features, and ${share} are wanted. Split them more finely.`;
    },
  });
  const written = spec.criteria
    .filter((criterion) => criterion.text.trim())
    .slice(0, share)
    .map((criterion, index) => ({ ...criterion, id: `${step.section + 1}.${index + 1}` }));
  const criteria = newCriteria([...known, ...[...intake.expanded.values()].flat()], written);
  return [{ type: "section.expanded", section: step.section, of: intake.sections.length, criteria }];
};

/** One feature for each section and the rest by length, so that the shares add up exactly. */
function shareOf({ sections, features }: Intake, index: number): number | undefined {
  if (features === undefined) return undefined;
  const lengthOf = (upTo: number): number =>
    sections.slice(0, upTo).reduce((sum, { text }) => sum + text.length + 1, 0);
  const given = (upTo: number): number =>
    upTo + Math.round(((features - sections.length) * lengthOf(upTo)) / lengthOf(sections.length));
  return given(index + 1) - given(index);
}
