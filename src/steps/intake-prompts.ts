// What the roles that come before development are told of the work.
import { describeCriterion, paragraphs, section } from "../core/prompt-parts.ts";
import type { Intake, RunState } from "../core/state.ts";
import { clip, firstLine } from "../core/text.ts";
import type { Criterion } from "../core/work.ts";

/** In characters. With the context and a plan beside it, the message still fits a model's window. */
const CRITERIA_LIMIT = 160_000;

export function activeIntake(state: RunState): Intake {
  return state.intakes[0] as Intake;
}

export function describeWork({ request, context, spec, answers, design }: Intake): string {
  return paragraphs(
    section("The request", request),
    section("Context", context, 100_000),
    section("Requirements", spec?.requirements),
    section("Edge cases", spec?.edgeCases),
    section("Risks", spec?.risks),
    spec?.kind &&
      ["refactor", "test", "docs"].includes(spec.kind) &&
      `The spec is marked "${spec.kind}": behaviour must stay the same, so no test has to fail first.`,
    section(
      "Open questions, with the person's answers or the defaults that were taken",
      answers.map(({ question, answer }) => `${question} ${answer}`),
    ),
    section("The architect's design", design),
  );
}

/** A long list loses its steps, then all but the start of each text, before it loses a criterion. */
export function describeCriteria(criteria: Criterion[]): string {
  const fits = (lines: string[]): boolean => lines.reduce((sum, { length }) => sum + length + 3, 0) <= CRITERIA_LIMIT;
  const cutTo = (length: number): string[] => criteria.map(({ id, text }) => `${id}: ${clip(text, length)}`);
  const forms = [criteria.map(describeCriterion), cutTo(2000), cutTo(500)];
  return section("Criteria", forms.find(fits) ?? cutTo(100), CRITERIA_LIMIT);
}

export function describeKnown(criteria: Criterion[]): string {
  const lines = criteria.map(({ id, text }) => `${id}: ${clip(firstLine(text), 120)}`);
  return section("Criteria that exist already", lines, 40_000);
}
