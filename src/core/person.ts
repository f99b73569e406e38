import type { Plan, Question } from "./work.ts";

/** Whoever gives a run a person's word. Each answer may be undefined, which leaves the matter for later. */
export interface Person {
  /** One answer for each question; an empty one takes the default. */
  answer(questions: Question[], signal: AbortSignal): Promise<string[] | undefined>;
  /** `path` is the plan's file, which may be edited before the answer. `feedback` has it planned again. */
  approve(plan: Plan, path: string, signal: AbortSignal): Promise<true | { feedback: string } | undefined>;
  answerTask(task: string, question: string, signal: AbortSignal): Promise<string | undefined>;
  /** Asked when the estimate reaches past the cap. Gives a new cap in dollars. */
  raiseCap?(budgetUsd: number, estimateUsd: [number, number], signal: AbortSignal): Promise<number | undefined>;
}
