import { briefErrand } from "./brief.ts";
import type { Obstacle } from "./caps.ts";
import { quote } from "./shell.ts";
import type { RunState } from "./state.ts";
import { keyOf, type Step } from "./steps.ts";

/** Set when the step needs a person's word, and there is nobody to give it now. */
export function waitsForPerson(state: RunState, step: Step): Obstacle | undefined {
  if (!["ask", "approve", "ask-task", "ask-brief"].includes(step.kind)) return undefined;
  const { answers } = state.limits;
  if (answers === "person" && !state.left.has(keyOf(step))) return undefined;
  // A developer's question has no default for --yes to take.
  if (step.kind === "ask-task") {
    return {
      reason: `Task ${step.task} needs a person: ${state.tasks.get(step.task)?.reason}`,
      next: `slipway resume --task ${quote(step.task)} --answer "…"`,
    };
  }
  if (step.kind === "ask-brief") {
    const reason = `The brief waits for approval. Read or edit it in .slipway/${briefErrand(state).file}.`;
    return { reason, next: 'slipway resume --yes, or slipway revise "…"' };
  }
  const intake = state.intakes[0];
  if (answers === "defaults" || !intake) return undefined;
  if (step.kind === "ask") {
    const reason = [
      "Open questions, with their defaults:",
      ...intake.questions.map((open, index) => `${index + 1}. ${open.question} [${open.default}]`),
      'Give `slipway resume --answer "…"` with one --answer for each, in order. --yes takes the defaults, and approves the plan unseen.',
    ].join("\n");
    return { reason, next: "slipway resume --yes" };
  }
  return { reason: planWaitsIn(state.charter.run), next: "slipway resume --yes" };
}

export function planWaitsIn(run: string): string {
  return `The plan waits for approval. Read or edit it in .slipway/runs/${run}/plan.md.`;
}
