import type { Output } from "../agents/outputs.ts";
import { remarksOn } from "../checks/evidence/index.ts";
import type { ReportedFinding } from "../core/results.ts";
import type { StepOf } from "../core/steps.ts";
import { clip } from "../core/text.ts";
import { fixPaths } from "../team/bounds.ts";
import { outsideEntry } from "./check.ts";
import type { Performer, StepContext } from "./context.ts";
import { verifyClaims } from "./qa-claims.ts";
import { describeReview } from "./review-prompt.ts";
import { askRole } from "./session.ts";

/** QA judges by running the product, and needs the diff only to find its way. */
const DIFF_BYTES = { qa: 40_000, review: 160_000, inspection: 160_000 };
/** A finding this near a changed line is about the change. */
const NEARBY_LINES = 10;

export const review: Performer<"review"> = async (step, context) => {
  const { repo, state } = context;
  const { role, from, to, base, commit, findings: lookedAt } = step;
  const finished = { type: "review.finished", role, from, to, base, commit, lookedAt } as const;
  const output = state.charter.roles[role]?.output as keyof typeof DIFF_BYTES;
  const enginesOwn = state.history.slice(from, to).some(({ by }) => by === "engine");
  const exclude = enginesOwn ? [".slipway/stories", state.source.backlog?.path ?? []].flat() : [];
  const diff = await repo.diff(base, commit, { maxBytes: DIFF_BYTES[output], exclude });
  if (!diff && lookedAt.length + step.criteria.length === 0)
    return [{ ...finished, criteria: [], findings: [], lessons: [] }];

  const remarks = diff ? await remarksOn(repo, base, outsideEntry("engine", commit), state.checks) : [];
  const prompt = describeReview(state, step, diff, remarks);
  const answer = await askRole(context, step, { output, commit, prompt, map: false });
  const lessons = ("lessons" in answer && answer.lessons) || [];
  const [criteria, findings] = await Promise.all([
    "criteria" in answer ? verifyClaims(context, step, answer.criteria) : [],
    locate(context, step, answer.findings),
  ]);
  return [{ ...finished, criteria, findings, lessons }];
};

/** Makes paths relative, and marks the findings that are about code which this reviewer had passed. */
async function locate(
  { repo, state }: StepContext,
  { from, base, commit }: StepOf<"review">,
  findings: Output<"inspection">["findings"],
): Promise<ReportedFinding[]> {
  if (findings.length === 0) return [];
  const [files, changed] = await Promise.all([repo.listFiles(commit), repo.changedLines(base, commit)]);
  const known = new Set(files);
  const reviewedBefore = state.history.slice(0, from).length > 0;
  return findings.map(({ allowed_fix_paths: named, ...finding }) => {
    const parts = finding.file?.replace(/:\d+(:\d+)?$/, "").split("/") ?? [];
    const file = parts.map((_, start) => parts.slice(start).join("/")).find((path) => known.has(path));
    const ranges = file !== undefined && Object.hasOwn(changed, file) ? changed[file] : undefined;
    const { line } = finding;
    const inDiff =
      ranges && (!line || ranges.some(([start, end]) => line >= start - NEARBY_LINES && line <= end + NEARBY_LINES));
    return {
      ...finding,
      title: clip(finding.title, 300),
      detail: clip(finding.detail, 8000),
      file: file ?? finding.file,
      allowedPaths: fixPaths(named, files),
      onPassedCode: reviewedBefore && file !== undefined && !inDiff,
    };
  });
}
