// The release summary: what a person reads before they decide.
import { draftOf } from "../core/draft.ts";
import { CHECK_KINDS } from "../core/evidence.ts";
import { criteriaInForce, type Label, labelOf } from "../core/gate.ts";
import { cursorOf, requiredReviewers, unreviewed } from "../core/review.ts";
import type { RunState } from "../core/state.ts";
import { tasksWith } from "../core/task-index.ts";
import { count, dollars, some, thousands } from "../core/text.ts";
import { describeChecks } from "./describe.ts";
import { goalRows } from "./goal.ts";
import { describeSpend } from "./usage-text.ts";

export type ReleaseRow = [title: string, text: string];

const LABELS: Label[] = ["proved", "attested", "imported", "failed", "unverified"];
const REVIEW_TITLES: Record<string, string> = { qa: "QA", security: "Security", reviewer: "Review" };

export function labelCounts(state: RunState): Record<Label, number> {
  const counts = { proved: 0, attested: 0, imported: 0, failed: 0, unverified: 0 };
  for (const criterion of criteriaInForce(state)) counts[labelOf(criterion)] += 1;
  return counts;
}

export function releaseRows(state: RunState): ReleaseRow[] {
  if (state.charter.errandsOnly) return [...goalRows(state), ["Cost", describeCost(state)]];
  const [waiting] = state.intakes;
  if (waiting?.shown && state.tasks.size === 0) {
    const { tasks, criteria } = draftOf(state, waiting);
    const plan = `${count(tasks.length, "task")} for ${count(criteria.length, "criterion", "criteria")}; not begun`;
    return [...goalRows(state), ["Plan", plan], ["Cost", describeCost(state)]];
  }
  if ((waiting || state.brief) && state.tasks.size === 0)
    return [...goalRows(state), ["Plan", "none yet"], ["Cost", describeCost(state)]];
  const labels = labelCounts(state);
  const total = LABELS.reduce((sum, label) => sum + labels[label], 0);
  const tally = LABELS.flatMap((label) =>
    labels[label] > 0 ? `${labels[label]} ${label}${label === "attested" ? " (QA's word only)" : ""}` : [],
  );
  const { verifies } = state.charter;
  const roles = new Set(
    verifies ? [] : [...Object.keys(REVIEW_TITLES), ...requiredReviewers(state), ...state.cursors.keys()],
  );
  const rounds = [...state.findings.values()].reduce((most, finding) => Math.max(most, finding.rounds), 0);
  const exceptions = tasksWith(state, "landed").flatMap(({ evidence }) => evidence?.exceptions ?? []);
  const rows: Array<ReleaseRow | false> = [
    ...goalRows(state),
    ["Requirements", `${count(total, "criterion", "criteria")}${total > 0 ? `: ${tally.join(", ")}` : ""}`],
    !verifies && ["Implementation", describeTasks(state)],
    ["Checks", describeAllChecks(state)],
    exceptions.length > 0 && ["Exceptions", some(exceptions.map(({ test }) => test))],
    ...[...roles].map((role): ReleaseRow => [REVIEW_TITLES[role] ?? role, describeReviewer(state, role)]),
    !verifies && ["Rounds", `${rounds} of at most ${state.limits.maxRounds} for a finding`],
    ["Cost", describeCost(state)],
    state.fallbacks.length > 0 && [
      "Fallbacks",
      some(state.fallbacks.map(({ seat, from, to }) => `${seat} ran on ${to}, not ${from}`)),
    ],
    state.unsandboxed && ["Sandbox", "OFF for some or all of this run"],
  ];
  return rows.filter((row) => row !== false);
}

function describeCost({ spend, limits, quote }: RunState): string {
  const notional = quote?.notional ? " (notional)" : "";
  const cap = `${spend.unpricedTokens > 0 ? ", with a cap" : ""} of ${dollars(limits.budgetUsd)}`;
  return `${describeSpend(spend)}${notional}${cap}; ${thousands(spend.tokens)} tokens`;
}

function describeTasks({ byStatus, tasks, history }: RunState): string {
  const others = (["imported", "skipped", "parked", "failed"] as const).flatMap((status) =>
    byStatus[status].size > 0 ? `${byStatus[status].size} ${status}` : [],
  );
  const lines = count(history.at(-1)?.totalLines ?? 0, "line");
  return `${[`${byStatus.landed.size} of ${count(tasks.size, "task")} landed`, ...others].join(", ")}; ${lines} changed`;
}

function describeAllChecks({ summaries, baseline, green, tip, charter }: RunState): string {
  if (!baseline) return "not run";
  if (green !== tip) return "not passed at the tip";
  const lacking = CHECK_KINDS.filter((kind) => !summaries.some((summary) => summary.kind === kind));
  const before =
    !charter.verifies && summaries.some(({ status }) => status === "failed") ? " (only what was red before)" : "";
  const ran = summaries.length > 0 ? [describeChecks(summaries) + before] : [];
  return [...ran, ...(lacking.length > 0 ? [`not configured: ${lacking.join(", ")}`] : [])].join("; ");
}

function describeReviewer(state: RunState, role: string): string {
  if (!requiredReviewers(state).includes(role) && !state.cursors.has(role)) return "not needed at this size";
  if (state.history.length === 0) return "nothing to review";
  const behind = unreviewed(state, cursorOf(state, role).at).changes;
  const findings = [...state.findings.values()].filter((finding) => finding.role === role);
  const [mended, noted] = ["closed", "noted"].map(
    (status) => findings.filter((finding) => finding.status === status).length,
  ) as [number, number];
  const tally = { open: findings.length - mended - noted, mended, noted };
  const parts = Object.entries(tally).flatMap(([word, amount]) => (amount > 0 ? `${amount} ${word}` : []));
  return `${behind > 0 ? `${count(behind, "change")} not reviewed` : "reviewed to the tip"}; findings: ${parts.join(", ") || "none"}`;
}
