import { listFindings } from "../core/intake.ts";
import { describeCriterion, describeFinding, fenced, paragraphs, section } from "../core/prompt-parts.ts";
import type { Submission } from "../core/results.ts";
import type { TaskState } from "../core/state.ts";
import { criteriaOf } from "../core/task-index.ts";
import { some } from "../core/text.ts";
import type { Performer } from "./context.ts";
import { askRole } from "./session.ts";

const DIFF_BYTES = 120_000;

export const accept: Performer<"accept"> = async (step, context) => {
  const { repo, state } = context;
  const { task, exceptions, submission, findings: mends } = state.tasks.get(step.task) as TaskState;
  const { base, work } = submission as Submission;
  const { acceptedExceptions = [], findings } = await askRole(context, step, {
    output: "review",
    commit: work,
    map: false,
    prompt: paragraphs(
      "This change has not landed. Judge only its declared exceptions now; the rest is reviewed later. " +
        "A high or critical finding refuses them all.",
      section(`Task ${task.id}`, task.detail, 8000),
      section("Criteria", criteriaOf(state, task).map(describeCriterion)),
      section("Findings that it mends", mends.flatMap((id) => state.findings.get(id) ?? []).map(describeFinding)),
      section(
        "Declared exceptions",
        exceptions.map(
          ({ test, reason, covers }) =>
            `test: ${JSON.stringify(test)}\n  reason: ${reason}\n  it excuses: ${some(covers, 20)}`,
        ),
      ),
      section("Diff", fenced(await repo.diff(base, work, { maxBytes: DIFF_BYTES }), "diff")),
    ),
  });
  const accepted = new Set(acceptedExceptions.map((name) => name.trim().replace(/^"(.*)"$/, "$1")));
  // Nobody else may review this work, so a grave finding is not lost beside a yes.
  const objects = findings.some(({ severity }) => severity === "critical" || severity === "high");
  const refused = exceptions.filter(({ test }) => objects || !accepted.has(test.trim())).map(({ test }) => test);
  if (refused.length === 0) return [{ type: "exceptions.accepted", task: task.id }];
  const refusal = `The reviewer refused these exceptions: ${some(refused, 20)}.`;
  const report = paragraphs(`${refusal} Do the task without them.`, listFindings(findings));
  return [{ type: "task.returned", task: task.id, report, fingerprint: refusal }];
};
