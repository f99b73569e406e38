// What new work needs next on its way to an approved plan.
import { draftOf, sizeOfIntake, unplanned } from "./draft.ts";
import { atLeast } from "./size.ts";
import { awaitsEditReview } from "./spec-edits.ts";
import type { Intake, RunState } from "./state.ts";
import type { Step } from "./steps.ts";
import type { Size } from "./work.ts";

export function intakeSteps(state: RunState, intake: Intake): Step[] {
  const size = sizeOfIntake(state, intake);
  const isAtLeast = (floor: Size): boolean => Boolean(state.charter.full || (size && atLeast(size, floor)));

  if (intake.shown && !awaitsEditReview(intake))
    return [{ kind: intake.approved || state.limits.answers === "defaults" ? "adopt" : "approve" }];
  if (intake.request !== undefined) {
    if (!intake.spec || intake.specFeedback) return [{ kind: "specify" }];
    if (intake.questions.length > 0) return [{ kind: "ask" }];
    if (isAtLeast("small") && !intake.specFindings) return [{ kind: "review-spec" }];
  }
  const sections = intake.sections.map((_, section) => section).filter((section) => !intake.expanded.has(section));
  if (sections.length > 0) return sections.map((section) => ({ kind: "expand", section }));
  const isBound = state.team.manifest && !state.charter.verifies && intake.criteria.length > 0;
  if (!intake.specFindings && (intake.edited || isBound)) return [{ kind: "review-spec" }];
  if (unplanned(state, intake).length > 0) {
    return [{ kind: isAtLeast("large") && intake.design === undefined ? "design" : "plan" }];
  }
  if (intake.drafted && (state.charter.judged || isAtLeast("medium"))) {
    if (!intake.critique) return [{ kind: "critique" }];
    if (!intake.judgement) return [{ kind: "judge" }];
  }
  return [{ kind: "show-plan" }];
}

/** Everything in it is ticked or marked as failed, so there is nothing to check, approve or pay for. */
export function bringsNothing(state: RunState, intake: Intake): boolean {
  if (intake.request !== undefined || intake.expanded.size < intake.sections.length) return false;
  if (intake.replaces || unplanned(state, intake).length > 0) return false;
  return draftOf(state, intake).tasks.every((task) => task.imported || task.failed || state.tasks.has(task.id));
}
