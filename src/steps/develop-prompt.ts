import { hasUnitTests } from "../core/evidence.ts";
import { describeCriterion, describeFinding, paragraphs, section } from "../core/prompt-parts.ts";
import type { RunState, TaskState } from "../core/state.ts";
import { criteriaOf, dependenciesOf } from "../core/task-index.ts";
import { clip, some } from "../core/text.ts";

/** What is so in the lane, beyond the task itself. */
export interface LaneFacts {
  hasEdits: boolean;
  conflicts: string[];
  /** It had begun on a commit that did not land. */
  baseWithdrawn?: boolean;
  setupProblem?: string;
}

export function describeJob(state: RunState, entry: TaskState): string {
  const { task } = entry;
  const criteria = criteriaOf(state, task);
  const findings = entry.findings.flatMap((id) => state.findings.get(id) ?? []);
  const built = dependenciesOf(state, entry).flatMap(({ task, submission }) =>
    submission ? `${task.id} (${some(submission.files, 8)}): ${clip(submission.summary, 800)}` : [],
  );
  const lines = criteria.map((criterion) =>
    criterion.text.trim() === task.detail.trim() ? `${criterion.id}: all of the above` : describeCriterion(criterion),
  );
  return paragraphs(
    findings.length > 0
      ? section(`Task ${task.id}: mend these findings`, findings.map(describeFinding))
      : section(
          `Task ${task.id}${task.kind && task.kind !== "feature" ? ` (${task.kind})` : ""}`,
          task.detail || task.id,
        ),
    section("Criteria", lines),
    section("Expected paths", task.paths?.join(", ")),
    section("What it builds on", built, 12_000),
    !hasUnitTests(state.checks) &&
      "The project has no test command yet. If you change code, add one that its tooling would expect (such as a test script in package.json), with a real test.",
  );
}

/** What has happened since the task's session last spoke. */
export function describeNews(entry: TaskState, { conflicts, baseWithdrawn, setupProblem }: LaneFacts): string {
  return paragraphs(
    section("From the person, which outranks the task", entry.told),
    section("Why your work came back", entry.feedback, 8000),
    baseWithdrawn &&
      "The work that you began on did not land as it was. Your edits are now on the newer code, so read again what you rely on, and finish the task.",
    section("Conflict markers are in these files. Keep what both sides meant, then run the checks", conflicts, 4000),
    section("The project's set-up failed here", setupProblem, 4000),
  );
}

export function describeHandOver({ submission }: TaskState, { hasEdits }: LaneFacts): string {
  if (!hasEdits) return "";
  return paragraphs(
    "An earlier session began this task. Its edits are in the working directory: see `git status` and `git diff`.",
    section("What it reported", submission?.summary, 2000),
  );
}
