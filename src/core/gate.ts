import { errandReasons } from "./errands.ts";
import { unsettledFindings } from "./findings.ts";
import { goalReasons } from "./goal-steps.ts";
import type { Proof } from "./results.ts";
import { cursorOf, requiredReviewers, unreviewed } from "./review.ts";
import type { CriterionState, RunState } from "./state.ts";
import { isDone, tasksWith } from "./task-index.ts";
import { count, oneLine, some } from "./text.ts";

const LONGEST_REASON = 400;

export type Label = "proved" | "attested" | "imported" | "failed" | "unverified";

export function proofOf({ report, proof }: CriterionState): Proof | undefined {
  return report?.proof ?? proof;
}

export function labelOf(criterion: CriterionState): Label {
  const result = criterion.report?.result;
  if (result === "fail") return "failed";
  if (result === "pass") return proofOf(criterion) ? "proved" : "attested";
  return criterion.criterion.imported && !result ? "imported" : "unverified";
}

/** Without those that a person gave up by skipping their tasks. */
export function criteriaInForce(state: RunState): CriterionState[] {
  const isSkipped = ({ tasks }: CriterionState): boolean =>
    tasks.length > 0 && tasks.every((id) => state.byStatus.skipped.has(id));
  return [...state.criteria.values()].filter((criterion) => !isSkipped(criterion));
}

/** Approves the tip only when there is no reason against it. A missing answer is a reason. */
export function gate(state: RunState): { approved: boolean; reasons: string[] } {
  const reasons = [...workReasons(state), ...goalReasons(state)];
  return { approved: reasons.length === 0, reasons };
}

/** What stands against the work so far, whatever goal it serves. */
export function workReasons(state: RunState): string[] {
  const reasons = [
    ...(state.intakes.length > 0 ? ["There is work with no approved plan."] : []),
    ...(state.brief ? ["There is no approved brief."] : []),
    ...errandReasons(state),
    ...taskReasons(state),
    ...(state.green === state.tip ? [] : ["The checks have not passed at the tip."]),
    ...requiredReviewers(state)
      .filter((role) => unreviewed(state, cursorOf(state, role).at).changes > 0)
      .map((role) => `The ${role} role has not reviewed the tip.`),
    ...findingReasons(state),
    ...criterionReasons(state),
  ];
  if (reasons.length === 0 && !state.sealed) reasons.push("The stories have not been replayed at the tip.");
  return reasons;
}

function taskReasons(state: RunState): string[] {
  const failed = tasksWith(state, "failed").map(
    ({ task, reason = "" }) => `Task ${task.id} failed. ${oneLine(reason, LONGEST_REASON)}`,
  );
  const unfinished = [...state.tasks.values()].filter((task) => !isDone(task) && task.status !== "failed");
  if (unfinished.length === 0) return failed;
  return [...failed, `Not landed: ${some(unfinished.map(({ task }) => task.id))}.`];
}

function findingReasons(state: RunState): string[] {
  const open = unsettledFindings(state);
  // Nobody mends them in a run that only verifies, and a failed criterion has a reason of its own.
  if (state.charter.verifies) {
    const isSaid = (id = ""): boolean => state.criteria.get(id)?.report?.result === "fail";
    return open.filter(({ criterion }) => !isSaid(criterion)).map(({ finding }) => finding.title);
  }
  return open.map(
    ({ id, role, finding, rounds }) =>
      `${id} (${role}, ${finding.severity}) is open after ${count(rounds, "round")}: ${finding.title}`,
  );
}

function criterionReasons(state: RunState): string[] {
  const blocking = criteriaInForce(state).filter((criterion) => ["failed", "unverified"].includes(labelOf(criterion)));
  const unseen = blocking.filter(({ report }) => !report).map(({ criterion }) => criterion.id);
  return [
    ...blocking.flatMap((criterion) =>
      criterion.report
        ? `Criterion ${criterion.criterion.id} is ${labelOf(criterion)}: ${oneLine(criterion.report.evidence, LONGEST_REASON)}`
        : [],
    ),
    ...(unseen.length > 0 ? [`Unverified: ${some(unseen)}.`] : []),
  ];
}
