// What a role is told only in a run that has a dossier, scopes or specialists. Other runs pay for none of it.
import { describeCriterion, paragraphs, section } from "../core/prompt-parts.ts";
import { tasksBetween } from "../core/review-schedule.ts";
import { scopeOf } from "../core/scopes.ts";
import type { RunState } from "../core/state.ts";
import { roleOf, type Step, type StepOf } from "../core/steps.ts";
import type { Team } from "../core/team.ts";
import { clip } from "../core/text.ts";

const DOSSIER_LIMIT = 12_000;
const DOSSIER_ENTRIES = 8;

export function teamNotes(state: RunState, step: Step): string {
  const { team } = state;
  return paragraphs(
    describeDossier(state),
    step.kind === "plan" && describeScopes(team),
    step.kind === "plan" && describeSpecialists(state, PLANNER_CALLS),
    step.kind === "review" && roleOf(step) === "qa" && describeSpecialists(state, QA_CALLS),
    step.kind === "review" && step.role === "validator" && describeAgreed(state, step),
    step.kind === "develop" && describeBounds(state, step.task),
  );
}

const PLANNER_CALLS =
  'Each costs a further review. Only if the work has a concrete need for one, name it in `context`, on a line of its own such as "Specialists: tester". Size is no such need.';

const QA_CALLS =
  "If a finding shows a concrete need for one, name it in that finding's `call`. For work that must follow, give the finding " +
  "a `kind` (inspect, fix, test, security or documentation), and in `allowed_fix_paths` the exact files that its fix needs, tests included.";

function describeSpecialists({ team, charter }: RunState, how: string): string {
  const list = team.enabled.map((name) => `${name}: ${charter.roles[name]?.description}`);
  return list.length > 0 ? `${section("Specialists", list)}\n${how}` : "";
}

function describeScopes({ scopes }: Team): string {
  const list = scopes.map(({ name, writePaths }) => `${name}: ${writePaths.join(", ")}`);
  const how =
    "Each scope has its own developer, who can change nothing outside it. Give every task its `paths`, tests included: all " +
    "in one scope, or all outside the scopes. The engine adds a last task that integrates the scopes, so do not plan one.";
  return list.length > 0 ? `${section("Scopes", list, 8000)}\n${how}` : "";
}

/** Other reviewers get the start of each criterion. The validator holds the work to their letter. */
function describeAgreed(state: RunState, { from, to }: StepOf<"review">): string {
  const covered = new Set(tasksBetween(state, from, to).flatMap((id) => state.tasks.get(id)?.task.covers ?? []));
  const criteria = [...covered].flatMap((id) => state.criteria.get(id)?.criterion ?? []);
  return section("What was agreed for these tasks, in full", criteria.map(describeCriterion), 80_000);
}

const MISSING_TEST =
  "A test that was only missing passes from the start. Show that it can fail by making the finding's break, and then undo the break.";

function describeBounds({ team, tasks }: RunState, id: string): string {
  const task = tasks.get(id)?.task;
  if (task?.owner)
    return paragraphs(
      section(`You mend this as the ${task.owner}, and may change only these files`, task.paths),
      task.owner === "tester" && MISSING_TEST,
      'If the fix needs any other file, answer "blocked" and name it.',
    );
  const scope = task && scopeOf(team, task);
  if (!scope) return "";
  return paragraphs(
    section(`Your scope, ${scope.name}: a change outside these paths is sent back`, scope.writePaths, 4000),
    "If something outside them must change too, say what in your summary. An integration task follows, and reads it.",
    scope.notes,
  );
}

/** The latest advice, with an equal share of the limit for each. */
function describeDossier({ errands }: RunState): string {
  const entries = [...errands.values()].flatMap(({ errand, result }) => (errand.dossier && result?.text) || []);
  const latest = entries.slice(-DOSSIER_ENTRIES);
  const texts = latest.map((text) => clip(text.trim(), Math.floor(DOSSIER_LIMIT / latest.length)));
  return section("The dossier: advice from consultants, which changes no criterion", texts.join("\n\n"));
}
