import { type Bench, findPassingTest } from "../checks/evidence/index.ts";
import type { Happening } from "../core/events.ts";
import { proofOf } from "../core/gate.ts";
import type { TaskEvidence } from "../core/results.ts";
import { isIntegration } from "../core/scopes.ts";
import type { RunState, TaskState } from "../core/state.ts";
import { clip, some } from "../core/text.ts";
import type { Criterion } from "../core/work.ts";
import { isStoryOf } from "./qa-stories.ts";

/**
 * A task that changed nothing is done only if what is there already proves each of its criteria.
 * A fix that changed nothing goes to its reviewer, who decides whether the finding stands.
 * Scopes that fit together as they are need no integration.
 */
export async function proveUnchanged(
  bench: Bench,
  state: RunState,
  { task, submission }: TaskState,
  commit: string,
): Promise<TaskEvidence | Happening> {
  const evidence: TaskEvidence = {
    redTests: [],
    proved: {},
    exceptions: [],
    changedTests: [],
    notes: ["It changed nothing."],
  };
  if (task.kind === "fix" || isIntegration(state, task)) return evidence;
  const passing = (at: string, name: string): Promise<string | undefined> =>
    findPassingTest(bench, { commit: at, checks: state.checks, name });

  for (const id of task.covers) {
    const criterion = state.criteria.get(id);
    const named = submission?.proofs.find((proof) => proof.criterion === id)?.test;
    const test = named && (await passing(commit, named));
    // Any old test can be named, so one counts only if this run made it pass, or it carries the criterion's id.
    const counts = test && (mentions(test, id) || !(await passing(state.charter.base, named)));
    const proof = counts ? test : criterion && (keptStory(state, criterion.criterion) ?? proofOf(criterion)?.what);
    if (proof) evidence.proved[id] = proof;
  }
  const unproved = task.covers.filter((id) => !Object.hasOwn(evidence.proved, id));
  if (task.covers.length > 0 && unproved.length === 0) return evidence;
  const question =
    `It changed nothing, and no test or story proves ${some(unproved) || "it"}. ` +
    `Its developer said: "${clip(submission?.summary ?? "", 400)}" Say what is missing, or skip it with --skip.`;
  return { type: "task.parked", task: task.id, question };
}

/** It passed at the baseline, and the gate replays it. */
function keptStory({ stories, source }: RunState, criterion: Criterion): string | undefined {
  return [...stories.values()].find((story) => isStoryOf(story, criterion, source.backlog?.path))?.id;
}

function mentions(test: string, id: string): boolean {
  return /\D/.test(id) && test.split(/[\s:,()[\]]+/).includes(id);
}
