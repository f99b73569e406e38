// One criterion's report, with the fields that readers of autonomous-coding's QA reports expect.
import { UsageError } from "../core/errors.ts";
import type { CheckKind, Diagnostic } from "../core/evidence.ts";
import { some } from "../core/text.ts";
import type { CriterionEvidence, KindEvidence } from "./evidence.ts";
import type { Fix } from "./fixes.ts";
import type { Report } from "./report.ts";

const GATES = {
  lint: "lint",
  types: "type_check",
  build: "build",
  unit: "unit_tests",
  e2e: "browser_automation",
  stories: "story_validation",
} as const;

/** Every feature's file holds these, so they are bounded. The run's own report has them all. */
const SHARED_FIXES = 10;

export interface Gate {
  /** Null when the project has no such check, or it gave no answer: that is never a pass. */
  passed: boolean | null;
  status: KindEvidence["status"];
  duration_seconds: number;
  errors: Diagnostic[];
  error_count: number;
  tool_version?: string;
  notes: string[];
}

export interface FeatureReport
  extends Pick<CriterionEvidence, "label" | "proof" | "evidence" | "tasks" | "commits" | "screenshots" | "notes"> {
  feature_id: string | number;
  feature_description: string;
  run: string;
  timestamp: string;
  overall_status: "PASSED" | "FAILED" | "UNVERIFIED";
  gates: Record<(typeof GATES)[CheckKind], Gate>;
  priority_fixes: Array<Pick<Fix, "priority" | "message" | "file" | "line" | "detail"> & { gate: string }>;
  regression_analysis: { is_regression: boolean; git_blame?: CriterionEvidence["cause"] };
  summary: { gates_passed: number; gates_failed: number; total_errors: number };
}

export function criterionIn({ criteria, run }: Report, id: string | number): CriterionEvidence {
  const found = criteria.find((criterion) => criterion.id === String(id));
  if (found) return found;
  const ids = criteria.map((criterion) => criterion.id);
  throw new UsageError(`Run ${run} has no criterion with the id ${id}.`, ids[0] && `There are: ${some(ids, 10)}.`);
}

/** What all features share is worked out once. */
export function featureReporter(report: Report): (criterion: CriterionEvidence) => FeatureReport {
  const shared = Object.fromEntries(report.checks.map((kind) => [GATES[kind.kind], gateOf(kind)]));
  const fixesFor = new Map<string, Fix[]>();
  for (const fix of report.fixes) for (const id of fix.criteria) fixesFor.get(id)?.push(fix) ?? fixesFor.set(id, [fix]);
  const general = report.fixes.filter(({ criteria }) => criteria.length === 0).slice(0, SHARED_FIXES);
  const checksBlock = report.fixes.some(({ blocks, source }) => blocks && Object.hasOwn(GATES, source));

  return (criterion) => {
    const { id, text, label, proof, evidence, tasks, commits, screenshots, notes, cause } = criterion;
    const gates = { ...shared, story_validation: storyGate(criterion) } as FeatureReport["gates"];
    const all = Object.values(gates);
    const fixes = [...(fixesFor.get(id) ?? []), ...general].sort((a, b) => a.priority - b.priority);
    return {
      feature_id: /^[1-9]\d{0,8}$/.test(id) ? Number(id) : id,
      feature_description: text,
      run: report.run,
      timestamp: new Date(criterion.verifiedAt ?? report.updatedAt).toISOString(),
      overall_status:
        label === "failed" || checksBlock ? "FAILED" : gates.story_validation.passed ? "PASSED" : "UNVERIFIED",
      gates,
      priority_fixes: fixes.map(({ priority, source, message, file, line, detail, criteria }) => {
        const gate = Object.hasOwn(GATES, source) ? GATES[source as CheckKind] : source;
        return { priority, gate: criteria.length > 0 ? GATES.stories : gate, message, file, line, detail };
      }),
      regression_analysis: { is_regression: cause !== undefined, git_blame: cause },
      summary: {
        gates_passed: all.filter(({ passed }) => passed === true).length,
        gates_failed: all.filter(({ passed }) => passed === false).length,
        total_errors: all.reduce((sum, { error_count }) => sum + error_count, 0),
      },
      ...{ label, proof, evidence, tasks, commits, screenshots, notes },
    };
  };
}

function gateOf({ status, checks }: KindEvidence): Gate {
  return {
    passed: status === "passed" ? true : status === "failed" ? false : null,
    status,
    duration_seconds: checks.reduce((sum, { durationMs }) => sum + Math.round(durationMs), 0) / 1000,
    errors: checks.flatMap(({ errors }) => errors),
    error_count: checks.reduce((sum, { errorCount }) => sum + errorCount, 0),
    tool_version: checks.flatMap(({ toolVersion }) => toolVersion ?? []).join(", ") || undefined,
    notes: checks.flatMap(({ notes }) => notes),
  };
}

/** This gate is about the one criterion, whatever verified it. */
function storyGate({ label, evidence = "", replayMs = 0 }: CriterionEvidence): Gate {
  const passed = label === "failed" ? false : label === "proved" || label === "attested" ? true : null;
  return {
    passed,
    status: passed === null ? "unverified" : passed ? "passed" : "failed",
    duration_seconds: Math.round(replayMs) / 1000,
    errors: passed === false ? [{ message: evidence }] : [],
    error_count: passed === false ? 1 : 0,
    notes: label === "attested" ? ["On QA's word only."] : [],
  };
}
