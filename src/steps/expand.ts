import { knownCriteria } from "../core/draft.ts";
import { inGroups } from "../core/lists.ts";
import { paragraphs, section } from "../core/prompt-parts.ts";
import type { Intake } from "../core/state.ts";
import type { Criterion, Section } from "../core/work.ts";
import { newCriteria } from "../sources/grow.ts";
import type { Performer } from "./context.ts";
import { activeIntake, describeKnown } from "./intake-prompts.ts";
import { askRole } from "./session.ts";

const NO_QUESTIONS =
  "Only your criteria are read from this answer, and developers see them in place of your section. So put its " +
  "particulars into their text, and where it leaves a choice open, make the safe one there and ask no question.";

export const expand: Performer<"expand"> = async (step, context) => {
  const { state } = context;
  const intake = activeIntake(state);
  const { title, text } = intake.sections[step.section] as Section;
  const share = shareOf(intake, step.section);
  const known = [...knownCriteria(state), ...intake.criteria];
  const others = intake.sections.filter((_, index) => index !== step.section).map((other) => other.title);
  const expanded = (): Criterion[] => [...intake.expanded.values()].flat();
  let complained = false;
  const spec = await askRole(context, step, {
    output: "spec",
    commit: state.tip,
    prompt: paragraphs(
      section("Overview of the spec", intake.context, 60_000),
      section("Sections that others are expanding", others, 6000),
      describeKnown(known),
      section(`Your section, ${step.section + 1} of ${intake.sections.length}: ${title}`, text),
      NO_QUESTIONS,
      share !== undefined && `Number of features to write: ${share}.`,
    ),
    complain({ criteria }) {
      // Beside earlier features, a section may rightly have little or nothing to add.
      if (known.length > 0) return undefined;
      const written = criteria.filter(hasText).length;
      const isLastHope = intake.expanded.size === intake.sections.length - 1 && expanded().length === 0;
      if (written === 0 && isLastHope) return "The spec has given no feature so far. Write at least one criterion.";
      // Asked once. A section that still has fewer has no more in it.
      if (complained || written >= (share ?? 0)) return undefined;
      complained = true;
      return `You wrote ${written} features, and ${share} are wanted. Split them more finely.`;
    },
  });
  const written = spec.criteria.filter(hasText);
  const features = inGroups(written, share ?? written.length).map((group, index) => ({
    ...asOne(group),
    id: `${step.section + 1}.${index + 1}`,
  }));
  const criteria = newCriteria([...known, ...expanded()], features);
  return [{ type: "section.expanded", section: step.section, of: intake.sections.length, criteria }];
};

function hasText({ text }: Criterion): boolean {
  return text.trim() !== "";
}

/** Features beyond the number that was asked for join their neighbours, so that no part of the spec is dropped. */
function asOne(group: Criterion[]): Criterion {
  const steps = group.flatMap((criterion) => criterion.steps ?? []);
  const text = group.map((criterion) => criterion.text).join("\n");
  return { ...(group[0] as Criterion), text, steps: steps.length > 0 ? steps : undefined };
}

/** One feature for each section and the rest by length, so that the shares add up exactly. */
function shareOf({ sections, features }: Intake, index: number): number | undefined {
  if (features === undefined) return undefined;
  const lengthOf = (upTo: number): number =>
    sections.slice(0, upTo).reduce((sum, { text }) => sum + text.length + 1, 0);
  const given = (upTo: number): number =>
    upTo + Math.round(((features - sections.length) * lengthOf(upTo)) / lengthOf(sections.length));
  return given(index + 1) - given(index);
}
