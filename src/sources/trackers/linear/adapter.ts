import { UsageError } from "../../../core/errors.ts";
import type { LinearProject } from "../../../core/tracker.ts";
import { keyFileOf } from "../key-file.ts";
import type { Following } from "../open.ts";
import type { Adapter } from "../types.ts";
import { Board } from "./board.ts";
import { Linear } from "./client.ts";
import { postComments } from "./comments.ts";
import type { Mirror } from "./mirror.ts";
import { createIssues, createProject, createRelations, recognise } from "./publish.ts";
import { linearSettings } from "./settings.ts";
import { moveIssues } from "./states.ts";
import { Workflow } from "./workflow.ts";

export async function linearAdapter(project: LinearProject, { root, journal, signal }: Following): Promise<Adapter> {
  const linear = new Linear(await linearSettings({ root, envFile: keyFileOf(journal) }), signal);
  const board = new Board(linear, project.project, project.meta);
  const mirror: Mirror = { linear, board, project, journal, workflow: new Workflow(linear) };
  let exists = false;
  return {
    name: "Linear",
    issues: board.issues,
    recognise: () => recognise(mirror),

    async pull(whole) {
      if (whole || !exists) {
        const found = await linear.all("projects", { filter: { id: { eq: project.project } } });
        exists = found.some(({ trashed }) => !trashed);
        // Or every issue would seem to have been cancelled.
        if (!exists && (found.length > 0 || journal.state.links.size > 0))
          throw new UsageError(`The Linear project ${project.name} is deleted, or hidden from this key.`);
      }
      if (exists) await board.pull(whole);
    },

    async push() {
      const { ended } = journal.state;
      if (!exists && ended === "discarded") return;
      if (!exists) await createProject(mirror);
      exists = true;
      // A refusal to create, as at a plan's limit of issues, must not hold up those that exist.
      const refusals: unknown[] = [];
      for (const step of [
        ...(ended === "discarded" ? [] : [createIssues, createRelations]),
        moveIssues,
        postComments,
      ]) {
        await step(mirror).catch((error) => {
          if (!(error instanceof UsageError)) throw error;
          refusals.push(error);
        });
      }
      if (refusals.length > 0) throw refusals[0];
    },
  };
}
