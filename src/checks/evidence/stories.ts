import type { CheckSummary, Story, StoryResult } from "../../core/evidence.ts";
import { clip } from "../../core/text.ts";
import { SetupError } from "../../workspace/lanes/setup-error.ts";
import { replayStories, unplayed } from "../stories/replay.ts";
import { type Fault, Unverified } from "./faults.ts";
import { type Lab, setupCause } from "./lab.ts";
import { SHOWN_ERRORS } from "./summaries.ts";
import { listOf } from "./text.ts";

export async function replayAt(
  lab: Lab,
  commit: string,
  stories: Story[],
  screenshotDir = lab.bench.screenshotDir,
): Promise<StoryResult[]> {
  if (stories.length === 0) return [];
  const { config, signal } = lab.bench;
  try {
    return await lab.withBuilt(commit, (place) =>
      replayStories(stories, place, { app: config.app, screenshotDir, signal }),
    );
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return stories.map((story) => unplayed(story, { status: "unverified", problem: setupCause(error) }));
  }
}

export interface StoryVerdict {
  faults: Fault[];
  summary: CheckSummary;
  /** The summary once the broken stories are dropped as stale. */
  withoutBroken: CheckSummary;
}

/** A story that does not pass is replayed again, and on the base, before anyone is blamed. Throws `Unverified`. */
export async function judgeStories(lab: Lab, base: string, commit: string, stories: Story[]): Promise<StoryVerdict> {
  const first = await replayAt(lab, commit, stories);
  const suspects = stories.filter((_, index) => first[index]?.status !== "passed");
  const [again, onBase] = await Promise.all([
    replayAt(lab, commit, suspects),
    replayAt(lab, base, suspects, `${lab.bench.screenshotDir}/parent`),
  ]);
  const faults: Fault[] = [];
  const flaky: string[] = [];
  const redAlready: string[] = [];
  for (const [index, { id, title, criterion }] of suspects.entries()) {
    const [now, old] = [again[index], onBase[index]] as [StoryResult, StoryResult];
    if (now.status === "passed") flaky.push(id);
    else if (old.status === "failed") redAlready.push(id);
    else if (old.status === "unverified")
      throw new Unverified(`Stories cannot be replayed, with or without the change: ${old.problem}`);
    else
      faults.push({
        rule: "broken-story",
        subject: id,
        problem: { message: `${title}\n${now.problem}` },
        aliases: [criterion, title],
      });
  }
  const settled = first.map((result) => again.find(({ id }) => id === result.id) ?? result);
  const sound = settled.filter(({ id }) => !faults.some(({ subject }) => subject === id));
  return {
    faults,
    summary: summarizeStories(settled, redAlready, flaky),
    withoutBroken: summarizeStories(sound, redAlready, flaky),
  };
}

export function summarizeStories(results: StoryResult[], redAlready: string[], flaky: string[] = []): CheckSummary {
  const having = (status: StoryResult["status"]) => results.filter((result) => result.status === status);
  const [failed, unverified] = [having("failed"), having("unverified")];
  const noisy = results.filter((one) => one.consoleErrors.length + one.failedRequests.length > 0).map(({ id }) => id);
  return {
    name: "stories",
    kind: "stories",
    status: failed.length > 0 ? "failed" : unverified.length > 0 ? "unverified" : "passed",
    cause: unverified[0]?.problem,
    durationMs: results.reduce((sum, { durationMs }) => sum + durationMs, 0),
    errors: failed.slice(0, SHOWN_ERRORS).map(({ id, problem }) => ({ message: clip(`${id}: ${problem}`, 400) })),
    errorCount: failed.length,
    counts: { passed: having("passed").length, failed: failed.length, skipped: unverified.length },
    notes: [
      ...(redAlready.length > 0 ? [`Red already, which blocks nothing: ${listOf(redAlready)}`] : []),
      ...(flaky.length > 0 ? [`Flaky, and passed when replayed: ${listOf(flaky)}`] : []),
      ...(noisy.length > 0 ? [`Console errors or failed requests in: ${listOf(noisy)}`] : []),
    ],
  };
}
