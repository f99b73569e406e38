// What the roles are told of a goal.
import type { GoalState, Validation } from "../core/goal.ts";
import { fenced, paragraphs, section } from "../core/prompt-parts.ts";
import type { RunState } from "../core/state.ts";
import { tasksWith } from "../core/task-index.ts";
import { clip, headline } from "../core/text.ts";
import { type NewWork, newWork } from "../core/work.ts";

const NEXT_SPRINT =
  "Take the roadmap in the context and choose the most useful work that the repository shows is not done yet, " +
  "whatever is ticked: usually the first unfinished phase, and no more than can be built and reviewed as one piece. " +
  "Leave out what publishes, deploys or needs an account, which is a person's to do, but do prepare for it.";

/** A request for the product role, which chooses the sprint's criteria. */
export function sprintWork(roadmap: string, title: string, ...news: string[]): NewWork {
  const request = paragraphs(title, NEXT_SPRINT, ...news);
  return newWork({
    request,
    chooses: true,
    context: `The roadmap, of which each sprint builds a part:\n${fenced(roadmap)}`,
  });
}

export function nextSprint(state: RunState, goal: GoalState): NewWork {
  const { evaluation, validation } = goal;
  const failing = validation?.results.filter(({ passed }) => !passed) ?? [];
  return sprintWork(
    goal.text,
    `Sprint ${goal.sprints + 1} towards the roadmap's goal`,
    section("Validate commands that must come to pass, and fail now", describeResults(failing, 600), 4000),
    section("Scripts that are put back before they run, so that changing them cannot help", heldNames(goal), 2000),
    section(
      "What the evaluator found missing",
      evaluation?.met === false && [evaluation.reason, ...(evaluation.remaining ?? [])],
      4000,
    ),
    leftToPerson(state),
  );
}

export function describeForEvaluator(state: RunState, goal: GoalState): string {
  const since = state.history.slice(goal.before?.landings ?? 0);
  const built = since.flatMap(({ task = "" }) => {
    const summary = state.tasks.get(task)?.submission?.summary;
    return summary === undefined ? [] : `${task}: ${clip(summary, 400)}`;
  });
  return paragraphs(
    section("The roadmap", fenced(goal.text)),
    section(
      "The validate commands, as the engine ran them on this commit",
      describeResults(goal.validation?.results ?? []),
      30_000,
    ),
    section("Scripts that ran as the person wrote them; agents may have written any other", heldNames(goal), 2000),
    goal.sprints === 0
      ? "No sprint has run yet: this is the project as the person left it."
      : section("What the last sprint's developers say they built", built, 20_000),
    section("The evaluation before that sprint", goal.before?.evaluation?.reason, 4000),
    leftToPerson(state),
  );
}

export function heldNames({ yardstick }: Pick<GoalState, "yardstick">): string[] {
  const scripts = yardstick?.scripts.filter(({ text }) => text !== undefined) ?? [];
  return [
    ...(yardstick?.files ?? []).map(({ path }) => path),
    ...scripts.map(({ manifest, name }) => `"${name}" in ${manifest}`),
  ];
}

function describeResults(results: Validation["results"], length = 4200): string {
  const describe = ({ command, passed, output }: Validation["results"][number]): string =>
    `${passed ? "Passes" : "Fails"}:\n${fenced(`$ ${command}\n${output.slice(-length)}`)}`;
  return paragraphs(...results.map(describe));
}

function leftToPerson(state: RunState): string {
  const skipped = tasksWith(state, "skipped").map(({ task }) => headline(task.detail));
  return section(
    "Left to the person, and not to be planned again",
    [...skipped, ...(state.goal?.yardstick?.parked ?? [])],
    4000,
  );
}
