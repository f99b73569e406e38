// What a person can tell a run, from any interface.
import { briefIsWaiting } from "./brief.ts";
import { requireOpen } from "./ended.ts";
import { type Errand, requireSound } from "./errands.ts";
import { UsageError } from "./errors.ts";
import type { Happening } from "./events.ts";
import { callSpecialist } from "./specialists.ts";
import type { RunState, TaskState } from "./state.ts";
import { canHear, canSkip } from "./tasks.ts";
import { count, some } from "./text.ts";
import { newWork } from "./work.ts";

export type Instruction =
  /** For the open questions in order, or for one parked task. An empty answer takes the default. */
  | { kind: "answer"; answers: string[]; task?: string }
  | { kind: "approve" }
  | { kind: "note"; task: string; text: string }
  | { kind: "retry"; task?: string }
  | { kind: "skip"; task: string }
  | { kind: "errands"; errands: Errand[] }
  | { kind: "specialist"; name: string; manual?: boolean }
  | { kind: "budget"; usd: number }
  | { kind: "revise"; text: string };

const SEE_STATUS = "`slipway status` shows what the run waits for.";

/** Throws when the instruction does not fit the run as it stands. */
export function eventsFor(state: RunState, instruction: Instruction): Happening[] {
  requireOpen(state);
  switch (instruction.kind) {
    case "answer":
      return [answer(state, instruction.answers, instruction.task)];
    case "approve":
      if (briefIsWaiting(state)) return [{ type: "brief.answered" }];
      if (!state.intakes[0]?.shown) throw new UsageError("No plan is waiting for approval.", SEE_STATUS);
      return [{ type: "plan.cleared" }];
    case "note":
      requireTask(state, instruction.task, canHear, "take a note");
      return [{ type: "task.told", task: instruction.task, text: instruction.text }];
    case "retry":
      if (instruction.task) requireTask(state, instruction.task, ({ status }) => status === "failed", "be retried");
      return [{ type: "retry.ordered", task: instruction.task }];
    case "skip":
      requireTask(state, instruction.task, canSkip, "be skipped");
      return [{ type: "task.skipped", task: instruction.task }];
    case "errands":
      requireSound(instruction.errands, state.charter.roles);
      return [{ type: "errands.added", errands: instruction.errands }];
    case "specialist":
      return [callSpecialist(state, instruction.name, instruction.manual)];
    case "budget":
      if (!(Number.isFinite(instruction.usd) && instruction.usd > 0)) throw new UsageError("A cap is above 0 dollars.");
      return [{ type: "cap.raised", budgetUsd: instruction.usd }];
    case "revise":
      if (state.charter.verifies)
        throw new UsageError(`Run ${state.charter.run} only verifies.`, "Close it, then use `slipway build`.");
      if (state.charter.errandsOnly) throw new UsageError(`Run ${state.charter.run} only advises, and builds nothing.`);
      if (!instruction.text.trim())
        throw new UsageError("Say what should change.", 'As in `slipway revise "Return 404 for an unknown id"`.');
      if (state.brief) return [{ type: "brief.answered", feedback: instruction.text }];
      if (state.intakes[0]?.shown) return [{ type: "plan.refused", feedback: instruction.text }];
      return [
        { type: "work.added", work: newWork({ request: instruction.text }) },
        // What had been given up is tried again, in the light of the instruction.
        ...[...state.byStatus.failed].map((task): Happening => ({ type: "task.told", task, text: instruction.text })),
        { type: "retry.ordered" },
      ];
  }
}

function answer(state: RunState, answers: string[], named?: string): Happening {
  const questions = state.intakes[0]?.questions ?? [];
  if (named === undefined && questions.length > 0) {
    if (answers.length <= questions.length) return { type: "questions.answered", answers };
    throw new UsageError(`There are ${answers.length} answers to ${count(questions.length, "question")}.`, SEE_STATUS);
  }
  const parked = [...state.byStatus.parked];
  const task = named ?? (parked.length === 1 ? parked[0] : undefined);
  if (task === undefined) {
    if (parked.length === 0) throw new UsageError("No question is waiting for an answer.", SEE_STATUS);
    throw new UsageError(`Several tasks have a question: ${some(parked)}.`, "Name one with --task.");
  }
  requireTask(state, task, canHear, "take an answer");
  const text = answers.join("\n").trim();
  if (!text)
    throw new UsageError(
      `The question of task ${task} has no default, so the answer cannot be empty.`,
      `Run \`slipway resume --task ${task} --answer "…"\`, or \`slipway resume --skip ${task}\`.`,
    );
  return { type: "task.told", task, text };
}

function requireTask(state: RunState, id: string, fits: (task: TaskState) => boolean, deed: string): void {
  const task = state.tasks.get(id);
  if (!task) throw new UsageError(`There is no task ${id}.`, `There are: ${some([...state.tasks.keys()], 10)}.`);
  if (!fits(task))
    throw new UsageError(
      `Task ${id} is ${task.task.kind === "fix" ? "a fix, " : ""}${task.status}, so it cannot ${deed}.`,
      SEE_STATUS,
    );
}
