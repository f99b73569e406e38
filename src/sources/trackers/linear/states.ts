// Moves each issue to the state that the engine's evidence gives it.
import { reviewedUpTo } from "../../../core/review.ts";
import type { RunState } from "../../../core/state.ts";
import type { IssueLink } from "../../../core/tracker.ts";
import { type Progress, progressOf } from "../progress.ts";
import type { Issue } from "../types.ts";
import { isOpen, wordsOf } from "../work.ts";
import type { Mirror } from "./mirror.ts";
import type { Target } from "./workflow.ts";

export interface Standing {
  issue: Issue;
  link: IssueLink;
  progress: Progress;
}

/** The issues that the run may speak for: not those with a change by a person that it has yet to take in. */
export function standings({ board, journal: { state } }: Mirror): Standing[] {
  const reviewed = reviewedUpTo(state);
  return [...state.links].flatMap(([id, link]) => {
    const issue = board.issues.get(id);
    if (!issue || link.dropped || issue.status === "cancelled") return [];
    const isOvertaken = (link.status === "done" && isOpen(issue.status)) || link.words !== wordsOf(issue);
    return isOvertaken && state.ended !== "discarded"
      ? []
      : [{ issue, link, progress: progressOf(state, link.criterion, reviewed) }];
  });
}

export async function moveIssues(mirror: Mirror): Promise<void> {
  const { linear, board, workflow, journal } = mirror;
  const { state } = journal;
  const note = (ids: string[], status: Target): void => {
    const links = ids.map((id) => [id, { ...(state.links.get(id) as IssueLink), status }]);
    journal.record({ type: "tracker.seen", links: Object.fromEntries(links) });
  };
  const moves = new Map<string, { target: Target; ids: string[] }>();
  for (const standing of standings(mirror)) {
    const { id, status } = standing.issue;
    const target = targetOf(state, standing);
    if (!target || (target === status && target === standing.link.status)) continue;
    const to = await workflow.stateFor(board.teams.get(id) as string, target);
    moves.set(to, moves.get(to) ?? { target, ids: [] });
    moves.get(to)?.ids.push(id);
  }
  for (const [to, { target, ids }] of moves) {
    // Noted first, or after a kill Slipway's own move out of Done would look like a person's reopening.
    if (target !== "done") note(ids, target);
    await linear.move(
      ids.filter((id) => board.issues.get(id)?.status !== target),
      to,
      (batch) => {
        for (const id of batch) (board.issues.get(id) as Issue).status = target;
        if (target === "done") note(batch, target);
      },
    );
    const unnoted = ids.filter((id) => state.links.get(id)?.status !== target);
    if (unnoted.length > 0) note(unnoted, target);
  }
}

function targetOf(state: RunState, { issue, progress }: Standing): Target | undefined {
  if (!progress) return undefined;
  if (state.ended === "discarded") return "todo";
  if (progress === "done") return "done";
  // A Done that a person set, or that a later finding merely touches, stands until the criterion fails.
  if (issue.status === "done" && progress !== "failing") return undefined;
  return state.ended ? "todo" : "started";
}
