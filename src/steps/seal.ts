// The gate's own evidence: every story and command is run again at the tip. Then marks and stories are committed.
import { type Bench, judgeBatch, proveCommands } from "../checks/evidence/index.ts";
import { renderStory, storyPath } from "../checks/stories/files.ts";
import { UsageError } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import type { CheckSummary, StoryResult } from "../core/evidence.ts";
import type { RunState } from "../core/state.ts";
import { clip } from "../core/text.ts";
import { readBlobs } from "../workspace/git/objects.ts";
import type { Edit } from "../workspace/git/overlay.ts";
import { outsideEntry } from "./check.ts";
import { benchOf, type Performer, type StepContext } from "./context.ts";
import { withProgress } from "./marks.ts";
import { replayAt } from "./qa-claims.ts";
import { queueRef } from "./ref-names.ts";
import { moveBranch } from "./run-branch.ts";

export const seal: Performer<"seal"> = async (_, context) => {
  const { repo, state } = context;
  const { tip } = state;
  const bench = await benchOf(context);
  const [results, lapsed] = await Promise.all([
    replayAt(bench, tip, [...state.stories.values()]),
    lapsedCommands(bench, state),
  ]);
  const unverified = results.find(({ status }) => status === "unverified");
  if (unverified) throw new UsageError(`Could not verify the stories: ${unverified.problem}`);
  const failed = results.filter(({ status }) => status === "failed");
  if (failed.length > 0) {
    const report = clip(failed.map(({ id, problem }) => `Story ${id}: ${problem}`).join("\n"), 3000);
    return [{ type: "tip.failed", commit: tip, report, stories: failed.map(({ id }) => id) }];
  }
  if (lapsed) return [lapsed];

  const sealed = { type: "run.sealed", tip, commit: tip, stories: summarise(results) } as const;
  const commit = await commitProgress(context);
  if (!commit) return [sealed];
  const judgement = await judgeBatch(bench, {
    base: tip,
    entries: [outsideEntry("engine", commit)],
    checks: state.checks,
    stories: [],
  });
  if (judgement.verdict === "unverified") throw new UsageError(`Could not verify: ${judgement.cause}`);
  if (judgement.verdict === "red") {
    return [
      { type: "note", text: `Marks and stories were not committed, as a check fails with them. ${judgement.report}` },
      sealed,
    ];
  }
  await repo.setRef(queueRef(state), commit);
  return [(await moveBranch(context, commit)) ?? { ...sealed, commit }];
};

/** A command that proved a criterion at an earlier commit must still pass. */
async function lapsedCommands(bench: Bench, { criteria, tip, charter }: RunState): Promise<Happening | undefined> {
  const earlier = [...criteria].flatMap(([id, { report }]) =>
    report?.proof?.by === "command" && report.proof.commit !== tip ? [{ id, command: report.proof.what }] : [],
  );
  if (earlier.length === 0) return undefined;
  const commands = earlier.map(({ command }) => command);
  const proofs = await proveCommands(bench, { commands, before: charter.base, after: tip });
  const lapsed = earlier.flatMap(({ id, command }, index) =>
    proofs[index]?.result === "fails"
      ? [{ id, evidence: `The command that proved it now fails: ${command}\n${proofs[index].output}` }]
      : [],
  );
  return lapsed.length > 0 ? { type: "proofs.lapsed", criteria: lapsed } : undefined;
}

/** Undefined when the tip already holds it all. */
async function commitProgress({ repo, state }: StepContext): Promise<string | undefined> {
  const { tip, source } = state;
  const own = [...state.stories.values()].filter(({ id }) => id.startsWith(`${state.charter.run}/`));
  const stale = [...state.staleStories].filter((id) => !state.stories.has(id));
  const edits: Edit[] = own.map((story) => ({ path: storyPath(story.id), content: renderStory(story) }));
  if (stale.length > 0) {
    const nothing = await repo.emptyCommit();
    edits.push(...stale.map((id) => ({ path: storyPath(id), from: nothing })));
  }
  if (source.backlog?.lives === "branch") {
    const [file] = await readBlobs(repo, [`${tip}:${source.backlog.path}`]);
    const marked = withProgress(state, file);
    if (marked) edits.push({ path: source.backlog.path, content: Buffer.from(marked) });
  }
  if (edits.length === 0) return undefined;
  const commit = await repo.overlay(tip, edits, `Record progress and stories\n\nSlipway-Run: ${state.charter.run}`);
  return (await repo.changes(tip, commit)).length > 0 ? commit : undefined;
}

function summarise(results: StoryResult[]): CheckSummary | undefined {
  if (results.length === 0) return undefined;
  return {
    name: "stories",
    kind: "stories",
    status: "passed",
    durationMs: results.reduce((sum, { durationMs }) => sum + durationMs, 0),
    errors: [],
    errorCount: 0,
    counts: { passed: results.length, failed: 0, skipped: 0 },
    notes: [],
  };
}
