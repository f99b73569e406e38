import { isCodePath, isTestPath } from "../checks/evidence/test-files.ts";
import { unique } from "../core/lists.ts";
import { describeCriterion, describeFinding, fenced, paragraphs, section } from "../core/prompt-parts.ts";
import { tasksBetween } from "../core/review-schedule.ts";
import { atLeast } from "../core/size.ts";
import type { CriterionState, RunState, TaskState } from "../core/state.ts";
import type { StepOf } from "../core/steps.ts";
import { doneCount } from "../core/task-index.ts";
import { clip, count, some } from "../core/text.ts";

const AS_IT_STANDS =
  "There is no diff: verify the project as it stands. A criterion that has not been built fails. " +
  "For each that passes, give a story, so that it is never paid for again.";

export function describeReview(state: RunState, step: StepOf<"review">, diff: string, remarks: string[]): string {
  const tasks = tasksBetween(state, step.from, step.to).map((id) => state.tasks.get(id) as TaskState);
  const isQa = state.charter.roles[step.role]?.output === "qa";
  const toCome = state.tasks.size - doneCount(state) - state.queue.length;
  const fixed = step.findings.flatMap((id) => state.findings.get(id) ?? []);
  const byPerson = state.history.slice(step.from, step.to).some(({ by }) => by === "person");
  const criteria = step.criteria.map((id) => state.criteria.get(id) as CriterionState);
  if (state.charter.verifies && !diff) {
    return paragraphs(
      AS_IT_STANDS,
      section(
        "Criteria to report on",
        criteria.map((each) => describeForQa(state, each)),
      ),
    );
  }
  return paragraphs(
    `Size: ${state.size}.${toCome > 0 ? ` ${count(toCome, "task")} of the plan ${toCome === 1 ? "is" : "are"} still to come.` : ""}`,
    step.from > 0 &&
      "You have passed the code that came before this diff. Report a fault there only if it is high or critical.",
    atLeast(state.size, "medium") && section("Risks to go deeper on", state.spec.risks),
    section(
      "Tasks in this diff, with their developers' claims",
      tasks.map((task) => describeBuilt(state, task, !isQa)),
    ),
    byPerson && "A person also committed on the branch. Review that like any other change.",
    section("What the checks cannot judge", remarks),
    section("Second look: your findings, whose fixes are in this diff", fixed.map(describeFinding)),
    isQa &&
      section(
        "Criteria to report on",
        criteria.length > 0
          ? criteria.map((each) => describeForQa(state, each))
          : "None: look only for defects that this diff brings.",
      ),
    section("Diff", diff ? fenced(diff, "diff") : "Nothing has changed since your last review."),
  );
}

function describeBuilt(state: RunState, { task, submission, accepted }: TaskState, withCriteria: boolean): string {
  const criteria = task.covers.flatMap((id) => state.criteria.get(id)?.criterion.text ?? []);
  const files = submission?.files ?? [];
  const isUntested = files.some(isCodePath) && !files.some(isTestPath);
  const excepted = unique(accepted.map(({ test }) => test));
  return [
    `${task.id}: ${clip(task.detail, 1200)}`,
    ...(withCriteria ? criteria : [])
      .filter((text) => !task.detail.includes(text))
      .map((text) => `must hold: ${clip(text, 400)}`),
    `claim: ${clip(submission?.summary ?? "", 800)}`,
    ...(isUntested ? ["it changes code and no test file"] : []),
    ...(excepted.length > 0 ? [`accepted exceptions: ${some(excepted)}`] : []),
  ].join("\n  ");
}

function describeForQa(state: RunState, { criterion, proof, report, tasks }: CriterionState): string {
  const wholeTask = tasks.find(
    (id) => state.tasks.get(id)?.task.detail === criterion.text && criterion.text.length <= 1200,
  );
  return [
    wholeTask && !report ? `${criterion.id}: all of task ${wholeTask}` : describeCriterion(criterion),
    ...(proof ? [`went from red to green: ${proof.what}`] : []),
    ...(report && report.result !== "pass" ? [`last time, ${report.result}: ${clip(report.evidence, 1500)}`] : []),
  ].join("\n  ");
}
