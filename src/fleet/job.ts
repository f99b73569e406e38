// A step's way out to a worker, and its results' way back, as the coordinator sees them.
import { queueHead } from "../core/queue.ts";
import type { RunState } from "../core/state.ts";
import type { Step } from "../core/steps.ts";
import type { RunContext } from "../steps/context.ts";
import { workRef } from "../workspace/git/ref-names.ts";
import { filesIn, pack, unpack } from "./parcel.ts";
import type { Job, Return } from "./protocol.ts";
import { sharedSettings } from "./settings.ts";

/** Enough for the checks at the tip and at the last few batches. A result that is missing is only worked out again. */
const RESULTS_SENT = 32;

export async function packJob({ repo, state, config, dir }: RunContext, step?: Step): Promise<string> {
  // As it was when the step was decided on.
  const job: Job = { step, state: structuredClone(state), settings: sharedSettings(config) };
  if (step?.kind === "develop") job.work = await repo.resolve(workRef(state, step.task));
  const runsChecks = step?.kind === "check" || step?.kind === "review";
  const files = runsChecks ? (await filesIn(dir, "results")).slice(0, RESULTS_SENT) : [];
  const commits = [...(step ? commitsFor(job.state, step) : [state.charter.base]), job.work].filter(
    (commit) => commit !== undefined,
  );
  return pack(repo, { contents: job, commits, dir, files });
}

/** Puts the edits, check results and screenshots where the step would have left them, had it run here. */
export async function unpackReturn(
  { repo, state, dir }: RunContext,
  step: Step | undefined,
  parcel: string,
): Promise<Return> {
  const returned = await unpack<Return>(repo, parcel, dir);
  if (step?.kind === "develop" && returned.work) await repo.setRef(workRef(state, step.task), returned.work);
  const relocate = (_: string, value: unknown): unknown =>
    typeof value === "string" ? value.split(returned.dir).join(dir) : value;
  return JSON.parse(JSON.stringify(returned), relocate);
}

function commitsFor(state: RunState, step: Step): Array<string | undefined> {
  const { charter, green, history } = state;
  // A person may have rewritten the branch, so what came before their commit need not be its ancestor.
  const overtaken = history.filter((_, index) => history[index + 1]?.by === "person").map(({ commit }) => commit);
  const submission = "task" in step ? state.tasks.get(step.task)?.submission : undefined;
  return [
    ...[charter.base, green, queueHead(state), ...overtaken],
    "base" in step ? step.base : undefined,
    "commit" in step ? step.commit : undefined,
    step.kind === "accept" ? submission?.work : undefined,
  ];
}
