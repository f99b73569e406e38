// The runs of Actions workflows on one commit, and which of them later ones have replaced.
import { type GitHub, Refusal } from "./client.ts";

type WorkflowRun = Awaited<
  ReturnType<GitHub["api"]["rest"]["actions"]["listWorkflowRunsForRepo"]>
>["data"]["workflow_runs"][number];

export async function workflowRunsOn(
  { api, where }: GitHub,
  head_sha: string,
): Promise<{ current: WorkflowRun[]; replacedSuites: Set<number | undefined> }> {
  const runs = await api
    .paginate(api.rest.actions.listWorkflowRunsForRepo, { ...where, head_sha, per_page: 100 })
    .catch((error): WorkflowRun[] => {
      // A server without Actions, or a token that may not read them.
      if (error instanceof Refusal && [403, 404].includes(error.status)) return [];
      throw error;
    });
  // A push's run and its pull request's both count, unless the one has cancelled the other.
  // A run that was skipped has shown nothing, and replaces none.
  const isReplaced = ({ id, workflow_id, event, conclusion }: WorkflowRun): boolean =>
    runs.some(
      (later) =>
        later.id > id &&
        later.conclusion !== "skipped" &&
        later.workflow_id === workflow_id &&
        (later.event === event || conclusion === "cancelled"),
    );
  return {
    current: runs.filter((run) => !isReplaced(run)),
    replacedSuites: new Set(runs.filter(isReplaced).map(({ check_suite_id }) => check_suite_id)),
  };
}
