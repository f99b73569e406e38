import { type Batch, type Bench, type Entry, type Judgement, judgeBatch } from "../checks/evidence/index.ts";
import { UsageError } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import type { Exception } from "../core/evidence.ts";
import type { Submission, TaskEvidence } from "../core/results.ts";
import type { RunState, TaskState } from "../core/state.ts";
import { fillsTestGap } from "../team/bounds.ts";
import { benchOf, type Performer } from "./context.ts";
import { proveUnchanged } from "./no-change.ts";

/** Stands for a person's commits among the tasks of a batch. No task's id holds a space. */
const PERSON = "a person";

export const check: Performer<"check"> = async ({ commit, tasks }, context) => {
  const { state } = context;
  const queued = state.queue.slice(0, tasks.length);
  const entries = [
    ...(state.green === state.tip ? [] : [outsideEntry("person", state.tip)]),
    ...queued.filter(({ files }) => files.length > 0).map((entry) => entryOf(state, entry.task, entry.commit)),
  ];
  const retired = tasks.map((task) => ({ task, ...retiredStories(state, state.tasks.get(task) as TaskState) }));
  const unaccepted = retired.find(({ pending }) => pending.length > 0);
  if (unaccepted) return [{ type: "task.excepted", task: unaccepted.task, exceptions: unaccepted.pending }];
  const dropped = retired.flatMap(({ accepted }) => accepted.map(({ test }) => test));
  const stories = [...state.stories.values()].filter(({ id }) => !dropped.includes(id));
  const bench = await benchOf(context);
  const batch = { base: state.green, entries, checks: state.checks, stories };
  const judgement: Judgement =
    entries.length > 0
      ? await (state.tipIsRed ? judgeMend(bench, batch) : judgeBatch(bench, batch))
      : { verdict: "green", summaries: state.summaries, checks: state.checks, tasks: {}, staleStories: [] };

  if (judgement.verdict === "unverified") throw new UsageError(`Could not verify: ${judgement.cause}`);
  if (judgement.verdict === "exceptions") {
    return [{ type: "task.excepted", task: judgement.culprit, exceptions: judgement.exceptions }];
  }
  if (judgement.verdict === "red") {
    const { culprit, report, fingerprint, summaries } = judgement;
    if (tasks.length === 0) return [{ type: "tip.failed", commit, report }];
    const task = culprit !== undefined && tasks.includes(culprit) ? culprit : tasks.length === 1 ? tasks[0] : undefined;
    return [
      task === undefined
        ? { type: "batch.split", tasks }
        : { type: "task.returned", task, report, fingerprint, summaries },
    ];
  }

  const evidence: Record<string, TaskEvidence> = { ...judgement.tasks };
  const staleStories = [...judgement.staleStories, ...dropped];
  for (const { task } of queued.filter(({ files }) => files.length === 0)) {
    const outcome = await proveUnchanged(bench, state, state.tasks.get(task) as TaskState, commit);
    if ("type" in outcome) return [outcome];
    evidence[task] = outcome;
  }
  for (const { task, accepted } of retired) evidence[task]?.exceptions.push(...accepted);
  const added = judgement.checks.filter(({ name }) => !state.checks.some((known) => known.name === name));
  const landed: Happening = {
    type: "batch.landed",
    commit,
    tasks,
    summaries: judgement.summaries,
    evidence,
    staleStories,
  };
  return added.length > 0 ? [{ type: "checks.added", checks: added }, landed] : [landed];
};

/** A person's red commit never passes by itself. It must pass with its fixes, which still answer to the rules for tasks. */
async function judgeMend(bench: Bench, batch: Batch): Promise<Judgement> {
  const [red, ...fixes] = batch.entries as [Entry, ...Entry[]];
  const whole = await judgeBatch(bench, { ...batch, entries: [outsideEntry("person", (fixes.at(-1) ?? red).commit)] });
  if (whole.verdict !== "green") return whole;
  const own = await judgeBatch(bench, { ...batch, base: red.commit, entries: fixes, stories: [] });
  return own.verdict === "green" ? { ...whole, tasks: own.tasks } : own;
}

export function outsideEntry(kind: "person" | "engine", commit: string): Entry {
  const task = kind === "person" ? PERSON : "the engine";
  return { task, commit, kind, depends: [], covers: [], testChanges: [], proofs: [], accepted: [] };
}

function entryOf(state: RunState, id: string, commit: string): Entry {
  const entry = state.tasks.get(id) as TaskState;
  const { task, submission, accepted } = entry;
  const { testChanges, noRedReason, proofs } = submission as Submission;
  const { depends, covers } = task;
  const kind = fillsTestGap(state, entry) ? "test" : (task.kind ?? "feature");
  return { task: id, commit, kind, depends, covers, testChanges, noRedReason, proofs, accepted };
}

/** A story that the gate found broken may be stale. Its fixer can say so, and a reviewer must agree. */
function retiredStories(state: RunState, fix: TaskState): { pending: Exception[]; accepted: Exception[] } {
  const broken = fix.findings.flatMap((id) => state.findings.get(id)?.stories ?? []);
  const declared = (fix.submission?.testChanges ?? [])
    .filter(({ test }) => broken.includes(test))
    .map((change): Exception => ({ kind: "story", ...change, covers: [change.test] }));
  const accepted = declared.filter((exception) => fix.accepted.some(({ test }) => test === exception.test));
  return { accepted, pending: declared.filter((exception) => !accepted.includes(exception)) };
}
