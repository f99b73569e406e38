import type { Output } from "../agents/outputs.ts";
import { ProviderError } from "../agents/provider.ts";
import { paragraphs } from "../core/prompt-parts.ts";
import type { RunState, TaskState } from "../core/state.ts";
import type { StepOf } from "../core/steps.ts";
import { clip, some } from "../core/text.ts";
import { workRef } from "../workspace/git/ref-names.ts";
import type { HandedIn } from "../workspace/lanes/lane.ts";
import type { Place } from "../workspace/types.ts";
import type { Performer, StepContext } from "./context.ts";
import { describeHandOver, describeJob, describeNews, type LaneFacts } from "./develop-prompt.ts";
import { mapSection, runSession } from "./session.ts";
import { refuseUnsaved } from "./unsaved.ts";

/** The agent's own doing, so it costs an attempt. Any other failure is the API's or the machine's. */
const USES_ATTEMPT = new Set(["timeout", "turns", "output", "context"]);

export const develop: Performer<"develop"> = async (step, context) => {
  const { repo, state, signal } = context;
  const ref = workRef(state, step.task);
  const unchecked = state.queue.map(({ commit }) => commit);
  const lanes = await context.lanes();
  const { base, moved, ...facts } = await bringUpToDate(context, step, ref);
  const { conflictPaths, submission: earlier, told } = state.tasks.get(step.task) as TaskState;
  // What it was in conflict with never landed, so there is nothing to mend.
  if (moved && earlier && conflictPaths.length > 0 && facts.conflicts.length + told.length === 0) {
    return [{ type: "task.submitted", task: step.task, submission: { ...earlier, base, work: moved } }];
  }
  const map = await mapSection(context, base);
  const lane = await lanes.acquire({ purpose: "develop", commit: base, work: { ref }, signal });
  let answer: Output<"work">;
  let handedIn: HandedIn;
  try {
    answer = await runDeveloper(context, step, lane.place, { ...facts, setupProblem: lane.setupProblem }, map);
  } catch (error) {
    if (!(error instanceof ProviderError && USES_ATTEMPT.has(error.kind))) throw error;
    const report = `The session ended with no answer: ${error.message} Its edits are kept.`;
    return [{ type: "task.returned", task: step.task, report, fingerprint: error.kind }];
  } finally {
    handedIn = await lane.handIn();
  }

  const task = step.task;
  if (answer.outcome === "blocked") {
    const stands = [...state.queue, ...state.history].some(({ commit }) => commit === base);
    // What stopped it may be the very fault that the checks have found since, so no person is asked yet.
    if (unchecked.includes(base) && !stands) return [];
    return [{ type: "task.parked", task, question: clip(answer.question || answer.summary, 2000) }];
  }
  const refusal = refuseUnsaved(state.tasks.get(task) as TaskState, handedIn);
  if (refusal) return [refusal];
  const work = handedIn.commit;
  const [changes, markers] = await Promise.all([repo.changes(base, work), repo.conflictMarkers(base, work)]);
  if (markers.length > 0) {
    const report = `Conflict markers are left in ${some(markers)}.`;
    return [{ type: "task.returned", task, report, fingerprint: report }];
  }
  const { summary, testChanges = [], noRedReason, proofs = [] } = answer;
  const files = changes.map(({ path }) => path);
  const submission = { base, work, files, summary: clip(summary, 4000), testChanges, noRedReason, proofs };
  return [{ type: "task.submitted", task, submission }];
};

function runDeveloper(
  context: StepContext,
  step: StepOf<"develop">,
  place: Place,
  facts: LaneFacts,
  map: string,
): Promise<Output<"work">> {
  const { state, config } = context;
  const task = state.tasks.get(step.task) as TaskState;
  const job = describeJob(state, task);
  const news = describeNews(task, facts);
  // A fix can inherit its session from the round before, which has not seen these findings.
  const resumed = paragraphs(
    task.task.kind === "fix" && job,
    news || "Go on with the task from where it stands, and give your answer.",
  );
  return runSession(context, step, place, {
    output: "work",
    prompt: paragraphs(job, map, describeHandOver(task, facts), news),
    resume: task.session ? { id: task.session, news: resumed } : undefined,
    model: task.repeats > 1 ? config.strongerModel : undefined,
    timeoutMinutes: minutesFor(state, task),
  });
}

/**
 * Work that was sent back is moved onto the newer commit. Work that was only interrupted stays where it was, unless that
 * was a queued commit which never landed.
 */
async function bringUpToDate(
  { repo, state }: StepContext,
  step: StepOf<"develop">,
  ref: string,
): Promise<{ base: string; moved?: string } & LaneFacts> {
  const work = await repo.resolve(ref);
  if (!work) return { base: step.base, hasEdits: false, conflicts: [] };
  const base = (await repo.resolve(`${work}^`)) as string;
  const [changes, markers, baseStands] = await Promise.all([
    repo.changes(base, work),
    repo.conflictMarkers(base, work),
    repo.isAncestor(base, step.base),
  ]);
  const hasEdits = changes.length > 0;
  const wasSentBack = state.tasks.get(step.task)?.feedback !== undefined;
  if (markers.length > 0 || (hasEdits && !wasSentBack && baseStands)) return { base, hasEdits, conflicts: markers };
  if (base === step.base) return { base, moved: work, hasEdits, conflicts: [] };
  const { commit, conflicts } = await repo.applyChange({
    base,
    work,
    onto: step.base,
    message: `Work on ${step.task}`,
  });
  await repo.setRef(ref, commit);
  return { base: step.base, moved: commit, hasEdits, conflicts, baseWithdrawn: !baseStands };
}

function minutesFor(state: RunState, { task }: TaskState): number | undefined {
  const minutes = task.covers.map((id) => state.criteria.get(id)?.criterion.timeoutMinutes ?? Number.NaN);
  return task.timeoutMinutes ?? (minutes.reduce((sum, each) => sum + each, 0) || undefined);
}
