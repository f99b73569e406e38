// What Slipway says on issues. Each comment's id comes from what it is about, so it is posted once.
import { labelOf, proofOf } from "../../../core/gate.ts";
import { paragraphs } from "../../../core/prompt-parts.ts";
import { branchOf, type CriterionState, type RunState } from "../../../core/state.ts";
import { count } from "../../../core/text.ts";
import { code, text } from "../../../report/markdown-text.ts";
import { unheard } from "../changes.ts";
import { tasksOf } from "../progress.ts";
import { inert } from "../text.ts";
import { idFor } from "./ids.ts";
import type { Mirror } from "./mirror.ts";
import { sittingSummaries } from "./sittings.ts";
import { type Standing, standings } from "./states.ts";

interface Remark {
  about: unknown[];
  body: () => string;
}

/** The commit that a Done comment names. */
export const COMMIT: RegExp = /Commit `([\da-f]{40,64})`/;

export async function postComments(mirror: Mirror): Promise<void> {
  const { linear, board, project, journal } = mirror;
  const { state } = journal;
  const summaries = board.metas.has(project.meta) ? sittingSummaries(journal) : [];
  const remarks = [
    ...standings(mirror).flatMap((standing) =>
      remarksOn(state, standing).map((remark) => ({ ...remark, issueId: standing.issue.id })),
    ),
    ...summaries.map((body, index) => ({ about: ["sitting", index], body: () => body, issueId: project.meta })),
  ];
  const comments = remarks
    .map(({ about, ...remark }) => ({
      ...remark,
      id: idFor(remark.issueId, state.charter.run, state.startedAt, ...about),
    }))
    .filter(({ id }) => !state.handled.has(id) && !board.posted.has(id))
    .map(({ body, ...comment }) => ({ ...comment, body: inert(body()), doNotSubscribeToIssue: true }));
  await linear.create("Comment", comments, (batch) =>
    journal.record({ type: "tracker.seen", handled: batch.map(({ id }) => id) }),
  );
}

function remarksOn(state: RunState, standing: Standing): Remark[] {
  const { issue, link, progress } = standing;
  if (state.ended === "discarded") {
    const body = (): string => `Open again: run ${code(state.charter.run)} was discarded, and its work with it.`;
    return progress === "done" ? [{ about: ["discarded"], body }] : [];
  }
  if (progress === "done")
    return issue.status === "done" ? [{ about: ["done", link.criterion], body: () => evidence(state, standing) }] : [];
  return tasksOf(state, link.criterion).flatMap(({ status, reason = "", told }) => {
    if (state.ended || (status !== "parked" && status !== "failed")) return [];
    const [head, tail] =
      status === "parked"
        ? ["has a question", "Answer it in a comment here."]
        : ["could not build this", "A comment here, or an edit, has it tried again."];
    return [
      {
        about: [status, reason, told.length],
        body: () => paragraphs(`**Slipway ${head}.**`, text(reason, 2000), tail),
      },
    ];
  });
}

function evidence(state: RunState, { issue, link }: Standing): string {
  const criterion = state.criteria.get(link.criterion) as CriterionState;
  const proof = proofOf(criterion);
  const late = unheard(state, issue, link.criterion).length;
  return paragraphs(
    `**Done, and ${labelOf(criterion)}**, on ${code(branchOf(state.charter.run))}.`,
    ...tasksOf(state, link.criterion).map(
      ({ landing = -1, submission }) =>
        `Commit ${code(state.history[landing]?.commit ?? "")}: ${text(submission?.summary ?? "", 2000)}`,
    ),
    proof
      ? `Proof: the engine ran the ${proof.by} ${code(proof.what)}.`
      : "Proof: the checks passed, but none is for this issue. It rests on QA's word.",
    `QA: ${text(criterion.report?.evidence ?? "", 2000)}`,
    late > 0 &&
      `${count(late, "comment")} here came after the work was handed in. Reopen the issue to have that acted on.`,
  );
}
