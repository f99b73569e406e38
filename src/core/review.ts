// Each reviewer's cursor on the run branch, and what its reviews said of the criteria.
import type { EventOf } from "./events.ts";
import { takeFindings } from "./findings.ts";
import { atLeast } from "./size.ts";
import type { Cursor, Handlers, RunState } from "./state.ts";
import type { ReviewRange } from "./steps.ts";

/** QA is asked this often for a criterion before the lack of an answer rejects the run. */
const ASKS = 2;

export const reviewHandlers: Handlers = {
  "review.finished"(state, event) {
    state.earlyReviews.push(event);
    applyEarlyReviews(state);
  },
  "proofs.lapsed"(state, { criteria }) {
    for (const { id, evidence } of criteria) {
      const criterion = state.criteria.get(id);
      if (!criterion) continue;
      criterion.report = { id, result: "unverified", evidence };
      state.recheck.add(id);
    }
  },
};

export function requiredReviewers({ charter, size, sensitive, specialists }: RunState): string[] {
  const whole = charter.full || atLeast(size, "small");
  const own = Object.values(charter.roles).filter((role) => role.joinsGate);
  return [
    "qa",
    ...(whole || sensitive ? ["security"] : []),
    ...(whole ? ["reviewer"] : []),
    ...own.map(({ name }) => name),
    ...specialists.keys(),
  ];
}

export function cursorOf(state: RunState, role: string): Cursor {
  return state.cursors.get(role) ?? { at: 0, ahead: new Map() };
}

/** The hash after so many landings, counting the merge queue as those to come. */
export function commitAt({ charter, history, queue }: RunState, position: number): string | undefined {
  if (position === 0) return charter.base;
  return (history[position - 1] ?? queue[position - 1 - history.length])?.commit;
}

/** False once the commits that it is about have left the merge queue. */
export function stillStands(state: RunState, { from, to, base, commit }: ReviewRange): boolean {
  return from <= to && commitAt(state, from) === base && commitAt(state, to) === commit;
}

/** What needs review among the landings from `from` on. */
export function unreviewed({ history }: RunState, from: number): { changes: number; lines: number } {
  const [seen, last] = [history[Math.min(from, history.length) - 1], history.at(-1)];
  return {
    changes: (last?.totalChanges ?? 0) - (seen?.totalChanges ?? 0),
    lines: (last?.totalLines ?? 0) - (seen?.totalLines ?? 0),
  };
}

/** The number of landings that every required reviewer has seen. */
export function reviewedUpTo(state: RunState): number {
  let position = Math.min(...requiredReviewers(state).map((role) => cursorOf(state, role).at));
  while (state.history[position]?.by === "engine") position += 1;
  return position;
}

export function applyEarlyReviews(state: RunState): void {
  const standing = state.earlyReviews.filter((review) => stillStands(state, review));
  state.earlyReviews = standing.filter(({ to }) => to > state.history.length);
  for (const review of standing) if (review.to <= state.history.length) apply(state, review);
}

function apply(state: RunState, review: EventOf<"review.finished">): void {
  const cursor = cursorOf(state, review.role);
  state.cursors.set(review.role, cursor);
  if (review.to > review.from) cursor.ahead.set(review.from, Math.max(review.to, cursor.ahead.get(review.from) ?? 0));
  for (const [from, to] of [...cursor.ahead].sort(([a], [b]) => a - b)) {
    if (from > cursor.at) break;
    cursor.at = Math.max(cursor.at, to);
    cursor.ahead.delete(from);
  }
  for (const report of review.criteria) {
    const criterion = state.criteria.get(report.id);
    if (!criterion) continue;
    criterion.misses = report.result === "unverified" ? criterion.misses + 1 : 0;
    Object.assign(criterion, { report, reportedAt: review.at });
    if (criterion.misses > 0 && criterion.misses < ASKS) state.recheck.add(report.id);
    else state.recheck.delete(report.id);
    if (report.story) state.stories.set(report.story.id, report.story);
    state.sealed = false;
  }
  takeFindings(state, review);
}
