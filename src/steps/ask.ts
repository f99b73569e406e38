// The steps that wait for a person.
import { draftOf } from "../core/draft.ts";
import type { Happening } from "../core/events.ts";
import { keyOf, type Step } from "../core/steps.ts";
import type { Performer } from "./context.ts";
import { activeIntake } from "./intake-prompts.ts";
import { planPath } from "./plan-file.ts";

export const ask: Performer<"ask"> = async (step, { state, person, signal }) => {
  const answers =
    state.limits.answers === "defaults" ? [] : await person?.answer(activeIntake(state).questions, signal);
  return answers ? [{ type: "questions.answered", answers }] : left(step, signal);
};

export const approve: Performer<"approve"> = async (step, { state, person, dir, signal }) => {
  const word = await person?.approve(draftOf(state, activeIntake(state)), planPath(dir), signal);
  if (!word) return left(step, signal);
  return [word === true ? { type: "plan.cleared" } : { type: "plan.refused", feedback: word.feedback }];
};

export const askTask: Performer<"ask-task"> = async (step, { state, person, signal }) => {
  const text = await person?.answerTask(step.task, state.tasks.get(step.task)?.reason ?? "", signal);
  return text ? [{ type: "task.told", task: step.task, text }] : left(step, signal);
};

export function left(step: Step, signal: AbortSignal): Happening[] {
  signal.throwIfAborted();
  return [{ type: "person.left", key: keyOf(step) }];
}
