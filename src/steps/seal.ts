// The gate's own evidence: every story and command is run again at the tip. Then marks and stories are committed.
import { type Bench, judgeBatch, proveCommands } from "../checks/evidence/index.ts";
import { Lab } from "../checks/evidence/lab.ts";
import { summarizeStories } from "../checks/evidence/stories.ts";
import { renderStory, storyPath } from "../checks/stories/files.ts";
import { UsageError } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import type { CheckSummary, StoryResult } from "../core/evidence.ts";
import type { RunState } from "../core/state.ts";
import { clip } from "../core/text.ts";
import { readBlobs } from "../workspace/git/objects.ts";
import type { Edit } from "../workspace/git/overlay.ts";
import { queueRef } from "../workspace/git/ref-names.ts";
import { outsideEntry } from "./check.ts";
import { benchOf, type Performer, type StepContext } from "./context.ts";
import { withProgress } from "./marks.ts";
import { replayTwice } from "./qa-stories.ts";
import { moveBranch } from "./run-branch.ts";

export const seal: Performer<"seal"> = async (_, context) => {
  const { repo, state } = context;
  const { tip } = state;
  const bench = await benchOf(context);
  const seen = passedAtTip(state);
  const unseen = [...state.stories.values()].filter(({ id }) => !seen.has(id));
  const [replays, lapsed] = await Promise.all([
    replayTwice(new Lab(bench, state.checks), tip, unseen),
    lapsedCommands(bench, state),
  ]);
  const results = [...seen.values(), ...replays.values()];
  const unverified = results.find(({ status }) => status === "unverified");
  if (unverified) throw new UsageError(`Could not verify the stories: ${unverified.problem}`);
  const failed = results.filter(({ status }) => status === "failed");
  if (failed.length > 0) {
    const report = clip(failed.map(({ id, problem }) => `Story ${id}: ${problem}`).join("\n"), 3000);
    return [{ type: "tip.failed", commit: tip, report, stories: failed.map(({ id }) => id) }];
  }
  if (lapsed) return [lapsed];

  const sealed = { type: "run.sealed", tip, commit: tip, stories: summarise(state, results) } as const;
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

/** By story id: those that the engine has replayed at this very commit, and need not again. */
function passedAtTip({ criteria, stories, tip }: RunState): Map<string, StoryResult> {
  const results = new Map<string, StoryResult>();
  for (const { report } of criteria.values()) {
    const id = report?.story?.id ?? report?.proof?.what ?? "";
    if (report?.proof?.commit !== tip || !stories.has(id)) continue;
    const { replayMs: durationMs = 0, screenshots = [] } = report;
    results.set(id, { id, status: "passed", durationMs, screenshots, consoleErrors: [], failedRequests: [] });
  }
  return results;
}

/** A command that proved a criterion at an earlier commit, and could not be kept as a story, must still pass. */
async function lapsedCommands(
  bench: Bench,
  { criteria, tip, charter, checks }: RunState,
): Promise<Happening | undefined> {
  const earlier = [...criteria].flatMap(([id, { report }]) =>
    report?.proof?.by === "command" && !report.story && report.proof.commit !== tip
      ? [{ id, command: report.proof.what }]
      : [],
  );
  if (earlier.length === 0) return undefined;
  const commands = earlier.map(({ command }) => command);
  const proofs = await proveCommands(bench, { commands, before: charter.base, after: tip, checks });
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

/** Where a run only verifies, the stories that it found broken must stay in sight. */
function summarise({ charter, summaries }: RunState, results: StoryResult[]): CheckSummary | undefined {
  const foundBroken =
    charter.verifies && summaries.some(({ kind, status }) => kind === "stories" && status === "failed");
  return results.length === 0 || foundBroken ? undefined : summarizeStories(results, []);
}
