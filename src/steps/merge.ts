import type { EventOf, Happening } from "../core/events.ts";
import { paragraphs } from "../core/prompt-parts.ts";
import type { Submission } from "../core/results.ts";
import type { TaskState } from "../core/state.ts";
import { clip, firstLine } from "../core/text.ts";
import { MARKER, withMarker } from "../sources/trackers/linear/marker.ts";
import { harmless } from "../sources/trackers/text.ts";
import { trespass } from "../team/bounds.ts";
import { queueRef } from "../workspace/git/ref-names.ts";
import { SetupError } from "../workspace/lanes/setup-error.ts";
import { describeChange } from "./change.ts";
import type { Performer, StepContext } from "./context.ts";

/** Of a wordy task, where one fits in a subject. */
const FIRST_CLAUSE = /^.{20,72}?(?=[.:;,] )/;

export const merge: Performer<"merge"> = async ({ onto, tasks }, context) => {
  const { repo, state } = context;
  const merged: Omit<EventOf<"queue.merged">, "at"> = { type: "queue.merged", onto, entries: [], conflicts: [] };
  const returned: Happening[] = [];
  let head = onto;
  for (const id of tasks) {
    const task = state.tasks.get(id) as TaskState;
    const submission = task.submission as Submission;
    const strayed = trespass(state, task.task, submission.files);
    if (strayed) {
      returned.push(strayed);
      continue;
    }
    const work = await withoutMarks(context, submission);
    const applied = await repo.applyChange({
      base: submission.base,
      work,
      onto: await withMarker(repo, state, head),
      message: harmless(messageFor(context, task), state),
    });
    if (applied.conflicts.length > 0) {
      merged.conflicts.push({ task: id, paths: applied.conflicts });
      continue;
    }
    let { commit, changes } = applied;
    if (applied.staleLockfiles.length > 0) {
      try {
        commit = await (await context.lanes()).regenerateLockfiles(commit, applied.staleLockfiles, context.signal);
      } catch (error) {
        if (!(error instanceof SetupError)) throw error;
        const report = `Your dependencies cannot be installed beside those that others added. ${error.message}`;
        returned.push({ type: "task.returned", task: id, report, fingerprint: "lockfile" });
        continue;
      }
      changes = await repo.changes(head, commit);
    }
    if (changes.length === 0) commit = head;
    merged.entries.push({ task: id, ...(await describeChange(context, head, commit, changes)) });
    head = commit;
  }
  if (head !== onto) await repo.setRef(queueRef(state), head);
  return [merged, ...returned];
};

/** Only the engine marks progress, so an agent's edits to the source are left out. */
async function withoutMarks({ repo, state }: StepContext, { base, work, files }: Submission): Promise<string> {
  const own = files.filter((path) => path === state.source.backlog?.path || (state.source.tracker && path === MARKER));
  return own.length > 0
    ? repo.overlay(
        work,
        own.map((path) => ({ path, from: base })),
      )
    : work;
}

function messageFor({ state }: StepContext, { task, submission }: TaskState): string {
  const title = firstLine(task.detail).replace(/^[#*\s-]+|\*+$/g, "") || task.id;
  const subject = task.kind === "fix" ? `Fix: ${title}` : title;
  return paragraphs(
    subject.length > 72 ? (FIRST_CLAUSE.exec(subject)?.[0] ?? clip(subject, 72)) : subject,
    submission?.summary,
    `Slipway-Run: ${state.charter.run}\nSlipway-Task: ${task.id}`,
  );
}
