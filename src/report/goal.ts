// Goals and errands, in words for the terminal, the logs and the reports.
import type { EventOf } from "../core/events.ts";
import { passedCount } from "../core/goal.ts";
import type { RunState } from "../core/state.ts";
import type { Step } from "../core/steps.ts";
import { clip, count } from "../core/text.ts";

export const GOAL_DESCRIBERS = {
  "sprint.begun": (_: unknown, { goal, limits }: RunState): string =>
    `Sprint ${goal?.sprints} of at most ${limits.maxSprints}`,
  "goal.validated": ({ validation: { results } }: Omit<EventOf<"goal.validated">, "at">): string =>
    [
      `Validation: ${results.filter(({ passed }) => passed).length} of ${count(results.length, "command")} passed`,
      ...results.flatMap(({ command, passed }) => (passed ? [] : `  fails: ${clip(command, 200)}`)),
    ].join("\n"),
  "goal.evaluated": ({ evaluation: { met, reason } }: Omit<EventOf<"goal.evaluated">, "at">): string =>
    `The evaluator says ${met ? "met" : "not met"}: ${clip(reason, 600)}`,
};

const STEPS: Partial<Record<Step["kind"], string>> = {
  propose: "Proposing validate commands",
  validate: "Validating the goal",
  evaluate: "Evaluating the goal",
};

export function describeGoalStep(step: Step): string | undefined {
  return step.kind === "errand" ? `${step.role}: writing the ${step.id}` : STEPS[step.kind];
}

/** Rows of the release summary. */
export function goalRows({ goal, errands, tip }: RunState): Array<[title: string, text: string]> {
  const files = [...errands.values()].flatMap(({ errand, result }) => (result ? `.slipway/${errand.file}` : []));
  const rows: Array<[string, string]> = files.length > 0 ? [["Wrote", files.join(", ")]] : [];
  if (!goal) return rows;
  const { validation, evaluation } = goal;
  const facts = [
    count(goal.sprints, "sprint"),
    validation?.commit === tip
      ? `${passedCount(goal)} of ${count(validation.results.length, "validate command")} passed`
      : "not validated at the tip",
    ...(evaluation?.commit === tip ? [`the evaluator says ${evaluation.met ? "met" : "not met"}`] : []),
  ];
  return [["Goal", facts.join("; ")], ...rows];
}
