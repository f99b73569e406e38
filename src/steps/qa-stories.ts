// The stories that QA hands in, and what a replay says of them.
import { join } from "node:path";
import type { Lab } from "../checks/evidence/lab.ts";
import { replayAt } from "../checks/evidence/stories.ts";
import { replayStories } from "../checks/stories/replay.ts";
import type { Story, StoryResult } from "../core/evidence.ts";
import type { CriterionReport } from "../core/results.ts";
import type { RunState } from "../core/state.ts";
import { headline } from "../core/text.ts";
import type { Criterion } from "../core/work.ts";
import { SetupError } from "../workspace/lanes/setup-error.ts";

/** Nearly every story fails on the control, and waits this long to. A slow pass is taken for a failure, which harms no one. */
const CONTROL_WAIT_MS = 1000;

export function storyOf(state: RunState, id: string, steps: Story["steps"]): Story {
  const { criterion, tasks = [] } = state.criteria.get(id) ?? {};
  const paths = new Set(tasks.flatMap((task) => state.tasks.get(task)?.submission?.files ?? []));
  return {
    id: `${state.charter.run}/${id}`,
    criterion: id,
    title: headline(criterion?.text ?? id),
    source: state.source.backlog?.path,
    steps,
    paths: [...paths],
  };
}

/** Ids alone repeat from one source to the next. */
export function isStoryOf(story: Story, { id, text }: Criterion, source: string | undefined): boolean {
  return (
    story.criterion === id && (story.title === headline(text) || (source !== undefined && story.source === source))
  );
}

/** By story id. None is called broken, or sent back to QA, for one slow moment. Empty when stories are waived. */
export async function replayTwice(lab: Lab, commit: string, stories: Story[]): Promise<Map<string, StoryResult>> {
  if (lab.bench.config.waive.includes("stories")) return new Map();
  const first = await replayAt(lab, commit, stories);
  const suspects = stories.filter((_, index) => first[index]?.status !== "passed");
  return new Map([...first, ...(await replayAt(lab, commit, suspects))].map((result) => [result.id, result]));
}

/** The ids of those that pass on a commit without their features. */
export async function passingAt(lab: Lab, control: string, stories: Story[]): Promise<Set<string>> {
  if (stories.length === 0) return new Set();
  const { config, screenshotDir, signal } = lab.bench;
  const options = { app: config.app, screenshotDir: join(screenshotDir, "control"), signal, waitMs: CONTROL_WAIT_MS };
  const results = await lab
    .withBuilt(control, (place) => replayStories(stories, place, options))
    .catch((error: unknown) => (error instanceof SetupError ? [] : Promise.reject(error)));
  return new Set(results.filter(({ status }) => status === "passed").map(({ id }) => id));
}

export function replayNotes(
  result: StoryResult,
): Required<Pick<CriterionReport, "screenshots" | "notes" | "replayMs">> {
  return {
    replayMs: result.durationMs,
    screenshots: result.screenshots,
    notes: [
      ...result.consoleErrors.map((text) => `Console error: ${text}`),
      ...result.failedRequests.map((text) => `Failed request: ${text}`),
    ],
  };
}
