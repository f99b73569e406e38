// What the roles that come before development are told of the work.
import { describeCriterion, paragraphs, section } from "../agents/prompt-parts.ts";
import type { Intake, RunState } from "../core/state.ts";
import { clip, firstLine } from "../core/text.ts";
import type { Criterion } from "../core/work.ts";

export function activeIntake(state: RunState): Intake {
  return state.intakes[0] as Intake;
}

export function describeWork({ request, context, spec, answers, design }: Intake): string {
  return paragraphs(
    section("The request", request),
    section("Context", context, 120_000),
    section("Requirements", spec?.requirements),
    section("Edge cases", spec?.edgeCases),
    section("Risks", spec?.risks),
    section(
      "The person's answers",
      answers.map(({ question, answer }) => `${question} ${answer}`),
    ),
    section("The architect's design", design),
  );
}

export function describeCriteria(criteria: Criterion[]): string {
  return section("Criteria", criteria.map(describeCriterion), 400_000);
}

export function describeKnown(criteria: Criterion[]): string {
  const lines = criteria.map(({ id, text }) => `${id}: ${clip(firstLine(text), 120)}`);
  return section("Criteria that exist already", lines, 40_000);
}

export function knownCriteria(state: RunState): Criterion[] {
  return [...state.criteria.values()].map(({ criterion }) => criterion);
}
