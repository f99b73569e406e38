// What a run showed, as plain data. The Markdown, JSON and HTML reports and the dashboard are all views of this.
import { CHECK_KINDS, type CheckKind, type CheckSummary, type Exception } from "../core/evidence.ts";
import { criteriaInForce, type Label, labelOf, proofOf } from "../core/gate.ts";
import { groupBy } from "../core/lists.ts";
import type { Proof } from "../core/results.ts";
import { branchOf, type CriterionState, type FindingState, type RunState, type TaskStatus } from "../core/state.ts";
import { roundUsd } from "../core/usage.ts";
import type { Cause, Finding, TaskKind } from "../core/work.ts";
import { type Attention, attentionOf } from "./attention.ts";
import { labelCounts, type ReleaseRow, releaseRows } from "./release.ts";

export interface CriterionEvidence {
  id: string;
  text: string;
  steps: string[];
  priority?: number;
  category?: string;
  label: Label;
  /** What the engine ran for it. */
  proof?: Proof;
  /** QA's own words. */
  evidence?: string;
  /** When it was last verified, in epoch milliseconds. */
  verifiedAt?: number;
  tasks: string[];
  commits: string[];
  /** Absolute paths, in the order of its story's steps. */
  screenshots: string[];
  /** Console errors, failed requests, and why something of QA's was not taken as proof. */
  notes: string[];
  /** Ids. */
  findings: string[];
  /** How long its story took. */
  replayMs?: number;
  /** Set for a regression. */
  cause?: Cause;
}

export interface TaskRecord {
  id: string;
  detail: string;
  kind: TaskKind;
  status: TaskStatus;
  covers: string[];
  /** Why it is parked or failed. */
  reason?: string;
  /** Its developer's claim. */
  summary?: string;
  commit?: string;
  files: string[];
  lines: number;
  /** Times that it was sent back. */
  returns: number;
  costUsd: number;
  unpricedTokens: number;
  /** Tests that failed without the change and pass with it. */
  redTests: string[];
  /** Old test files that it changed or removed. */
  changedTests: string[];
  exceptions: Exception[];
  notes: string[];
}

export interface FindingRecord extends Finding, Pick<FindingState, "id" | "role" | "status" | "rounds"> {
  criterion?: string;
  fixTask?: string;
}

export interface KindEvidence {
  kind: CheckKind;
  /** The worst of its checks. `not run`: the run has taken no baseline yet. */
  status: CheckSummary["status"] | "not configured" | "not run";
  /** At the last green commit, where `failed` means that it was red before the run began. */
  checks: CheckSummary[];
}

export interface Evidence {
  run: string;
  title: string;
  branch: string;
  base: string;
  tip: string;
  status: RunState["status"];
  ended?: RunState["ended"];
  reasons: string[];
  /** Epoch milliseconds. */
  startedAt: number;
  updatedAt: number;
  costUsd: number;
  unpricedTokens: number;
  /** The release summary. */
  summary: ReleaseRow[];
  labels: Record<Label, number>;
  /** The share of criteria that are proved or attested, from 0 to 1. Absent when there are none. */
  passRate?: number;
  criteria: CriterionEvidence[];
  tasks: TaskRecord[];
  findings: FindingRecord[];
  /** One for each kind of check, always. */
  checks: KindEvidence[];
  /** What needs a human eye, the weightiest first. */
  attention: Attention[];
}

export function evidenceOf(state: RunState): Evidence {
  const { charter, source, status, ended, reasons, tip, startedAt, updatedAt } = state;
  const tasks = taskRecords(state);
  const findings = [...state.findings.values()].map(findingRecord);
  const findingsOf = groupBy(findings, ({ criterion }) => criterion);
  const criteria = criteriaInForce(state).map((each) =>
    criterionEvidence(state, each, findingsOf.get(each.criterion.id)?.map(({ id }) => id) ?? []),
  );
  const labels = labelCounts(state);
  const checks = CHECK_KINDS.map((kind) => kindEvidence(state, kind));
  return {
    run: charter.run,
    title: source.title,
    branch: branchOf(charter.run),
    base: charter.base,
    tip,
    status,
    ended,
    reasons,
    startedAt,
    updatedAt,
    costUsd: roundUsd(state.spend.usd),
    unpricedTokens: state.spend.unpricedTokens,
    summary: releaseRows(state),
    labels,
    passRate: criteria.length > 0 ? (labels.proved + labels.attested) / criteria.length : undefined,
    criteria,
    tasks,
    findings,
    checks,
    attention: attentionOf(state, { criteria, tasks, checks }),
  };
}

function criterionEvidence(state: RunState, each: CriterionState, findings: string[]): CriterionEvidence {
  const { criterion, report, reportedAt, tasks } = each;
  const { id, text, steps = [], priority, category } = criterion;
  const label = labelOf(each);
  return {
    id,
    text,
    steps,
    priority,
    category,
    label,
    proof: label === "failed" ? undefined : proofOf(each),
    evidence: report?.evidence,
    verifiedAt: reportedAt,
    tasks: [...tasks],
    commits: tasks.flatMap((task) => state.history[state.tasks.get(task)?.landing ?? -1]?.commit ?? []),
    screenshots: report?.screenshots ?? [],
    notes: report?.notes ?? [],
    findings,
    replayMs: report?.replayMs,
    cause: report?.cause,
  };
}

function taskRecords({ tasks, history }: RunState): TaskRecord[] {
  return [...tasks.values()].map(
    ({ task, status, reason, submission, landing, attempts, costUsd, unpricedTokens, evidence }) => {
      const { commit, files = [], lines = 0 } = history[landing ?? -1] ?? {};
      const { redTests = [], changedTests = [], exceptions = [], notes = [] } = evidence ?? {};
      const { id, detail, kind = "feature", covers } = task;
      const about = { id, detail, kind, status, covers, reason, summary: submission?.summary };
      return {
        ...about,
        commit,
        files,
        lines,
        returns: attempts,
        costUsd,
        unpricedTokens,
        redTests,
        changedTests,
        exceptions,
        notes,
      };
    },
  );
}

function findingRecord({ id, role, status, rounds, criterion, fixTask, finding }: FindingState): FindingRecord {
  return { ...finding, id, role, status, rounds, criterion, fixTask };
}

function kindEvidence({ baseline, summaries }: RunState, kind: CheckKind): KindEvidence {
  const checks = summaries.filter((summary) => summary.kind === kind);
  const worst = (["failed", "unverified", "passed"] as const).find((one) =>
    checks.some(({ status }) => status === one),
  );
  return { kind, status: worst ?? (baseline ? "not configured" : "not run"), checks };
}
