// What CI says of one commit: check runs and commit statuses together.
import { stripVTControlCharacters } from "node:util";
import { paragraphs } from "../../../core/prompt-parts.ts";
import { clip } from "../../../core/text.ts";
import { type GitHub, Refusal } from "./client.ts";
import { workflowRunsOn } from "./workflow-runs.ts";

export interface CiCheck {
  name: string;
  /** `void` neither passed nor failed, as when it was skipped. `stuck` needs a person: there is no failure to mend. */
  result: "pending" | "passed" | "failed" | "void" | "stuck";
  /** What it said, read only when it is needed. */
  report(): Promise<string>;
}

const LOG_TAIL = 12_000;
const CONCLUSIONS: Record<string, CiCheck["result"]> = {
  success: "passed",
  failure: "failed",
  timed_out: "failed",
  neutral: "void",
  skipped: "void",
};
const STATES: Record<string, CiCheck["result"]> = { success: "passed", pending: "pending" };

export async function checksOn(github: GitHub, ref: string): Promise<CiCheck[]> {
  const { api, where } = github;
  // Read first, so that the check runs of a workflow that has finished are whole.
  const { current, replacedSuites } = await workflowRunsOn(github, ref);
  // "Latest" holds only within a suite, and each run of a workflow has its own.
  const all = await api.paginate(api.rest.checks.listForRef, { ...where, ref, filter: "latest", per_page: 100 });
  const runs = all.filter(({ check_suite }) => !replacedSuites.has(check_suite?.id));
  const suites = new Set(runs.map(({ check_suite }) => check_suite?.id));
  const statuses = await api.paginate(api.rest.repos.listCommitStatusesForRef, { ...where, ref, per_page: 100 });
  // They come newest first, and only the newest of each context counts.
  const latest = new Map(statuses.toReversed().map((status) => [status.context, status]));
  return [
    ...runs.map(
      ({ id, name, status, conclusion, output, app }): CiCheck => ({
        name,
        result: status === "completed" ? (CONCLUSIONS[conclusion ?? ""] ?? "stuck") : "pending",
        async report() {
          const said = clip(paragraphs(output?.title ?? "", output?.summary ?? "", output?.text ?? ""), 4000);
          return paragraphs(
            said,
            output?.annotations_count ? await annotations(github, Number(id)) : "",
            app?.slug === "github-actions" && (await logOf(github, Number(id))),
          );
        },
      }),
    ),
    // A job has no check run until it is queued, and a workflow that cannot start never gets one.
    ...current.flatMap(({ name, status, conclusion, check_suite_id }): CiCheck[] => {
      const neverStarted = !suites.has(check_suite_id) && !["success", "neutral", "skipped"].includes(conclusion ?? "");
      const result = status !== "completed" ? "pending" : neverStarted && "stuck";
      return result ? [{ name: `workflow ${name}`, result, report: async () => "" }] : [];
    }),
    ...[...latest.values()].map(
      ({ context, state, description, target_url }): CiCheck => ({
        name: context,
        result: STATES[state] ?? "failed",
        report: async () => paragraphs(description ?? "", target_url ?? ""),
      }),
    ),
  ];
}

async function annotations({ api, where }: GitHub, check_run_id: number): Promise<string> {
  const all = await api.paginate(api.rest.checks.listAnnotations, { ...where, check_run_id, per_page: 100 });
  const failures = all.filter(({ annotation_level }) => annotation_level === "failure");
  return clip(failures.map(({ path, start_line, message }) => `${path}:${start_line}: ${message}`).join("\n"), 4000);
}

/** An Actions job has the id of its check run. What follows its last error is only clean-up. */
async function logOf({ api, where }: GitHub, job_id: number): Promise<string> {
  try {
    const { data } = await api.rest.actions.downloadJobLogsForWorkflowRun({ ...where, job_id });
    const log = data instanceof ArrayBuffer ? Buffer.from(data).toString() : String(data);
    const error = log.lastIndexOf("##[error]");
    const end = error < 0 ? log.length : error + 1000;
    const tail = log.slice(Math.max(0, end - 3 * LOG_TAIL), end).replace(/^\uFEFF?\d{4}-\S+Z /gm, "");
    return stripVTControlCharacters(tail).slice(-LOG_TAIL);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return `Its log cannot be read. ${error.message}`;
  }
}
