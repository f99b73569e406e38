import { lstatSync, readFileSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import pLimit from "p-limit";
import { messageOf } from "../../core/errors.ts";
import type { Story, StoryResult } from "../../core/evidence.ts";
import type { AppConfig } from "../../store/config/types.ts";
import type { Place } from "../../workspace/types.ts";
import { type Outcome, STEP_WAIT_MS, type Trouble } from "../app/protocol.ts";
import { Stage } from "../app/stage.ts";
import { renderStory, STORIES_DIR, storyPath } from "./files.ts";
import { needsApp, needsBrowser } from "./steps.ts";
import { storyProblem } from "./validate.ts";

export interface ReplayOptions {
  app: AppConfig;
  screenshotDir: string;
  signal?: AbortSignal;
  /** How long a step waits for what it expects. */
  waitMs?: number;
}

const SIDE_BY_SIDE = 3;
/** Short, since a story that fails beside others gets the full wait when it is played alone. */
const SHARED_WAIT_MS = 2000;

/**
 * One result for each story, in order. A story's verdict is what it does alone on a fresh app. Only those that the
 * checkout keeps, which passed in that way once, may pass side by side on a shared one. Rejects only when aborted.
 */
export async function replayStories(stories: Story[], place: Place, options: ReplayOptions): Promise<StoryResult[]> {
  const results = new Map<Story, StoryResult>();
  for (const story of stories) {
    const problem = storyProblem(story.steps);
    if (problem) results.set(story, unplayed(story, { status: "unverified", problem }));
  }
  const playable = stories.filter((story) => !results.has(story));
  const browser = playable.some((story) => needsBrowser(story.steps));
  const stage = new Stage(place, { app: options.app, browser, signal: options.signal });
  let lost = "";
  try {
    if (playable.length > 0) await playAll(playable, { ...options, stage, place, results });
  } catch (error) {
    lost = messageOf(error);
  } finally {
    await stage.close();
  }
  options.signal?.throwIfAborted();
  return stories.map((story) => results.get(story) ?? unplayed(story, { status: "unverified", problem: lost }));
}

interface Replay extends ReplayOptions {
  stage: Stage;
  place: Place;
  results: Map<Story, StoryResult>;
}

async function playAll(stories: Story[], { stage, place, screenshotDir, results, waitMs }: Replay): Promise<void> {
  const host = await stage.host();
  const play = async (story: Story, waitMs: number) => {
    const outcome = await host.play(story.steps, waitMs);
    return { result: await record(story, outcome, screenshotDir), opening: openingOf(story, outcome) };
  };
  const reset = async () => {
    await stage.stopApp();
    await host.restoreFiles();
  };
  await host.saveFiles();

  const kept = stories.filter((story) => isKept(story, place));
  let trouble: Trouble | undefined;
  const suspects = new Map<Story, Awaited<ReturnType<typeof play>>>();
  if (kept.length > 1) {
    if (kept.some((story) => needsApp(story.steps))) trouble = await stage.startApp();
    const ready = kept.filter((story) => !trouble || !needsApp(story.steps));
    const share = async (story: Story) => {
      const played = await play(story, SHARED_WAIT_MS);
      if (played.result.status === "failed") suspects.set(story, played);
      else results.set(story, played.result);
    };
    const limit = pLimit(SIDE_BY_SIDE);
    await Promise.all(ready.map((story) => limit(share, story)));
  }

  // A broken login fails every story at the same step, after the same steps. One replay alone speaks for them all.
  const brokenOpenings = new Set<string | undefined>();
  for (const story of stories.filter((story) => !results.has(story))) {
    let played = suspects.get(story);
    if (!played?.opening || !brokenOpenings.has(played.opening)) {
      await reset();
      if (needsApp(story.steps)) trouble ??= await stage.startApp();
      if (trouble && needsApp(story.steps)) {
        results.set(story, unplayed(story, trouble));
        continue;
      }
      played = await play(story, waitMs ?? STEP_WAIT_MS);
      brokenOpenings.add(played.opening);
    }
    results.set(story, played.result);
  }
  await reset();
}

function isKept(story: Story, place: Place): boolean {
  const file = join(place.dir, storyPath(story.id));
  return (
    lstatSync(file, { throwIfNoEntry: false })?.isFile() === true && readFileSync(file, "utf8") === renderStory(story)
  );
}

function openingOf(story: Story, { failedStep }: Outcome): string | undefined {
  return failedStep === undefined ? undefined : JSON.stringify(story.steps.slice(0, failedStep + 1));
}

async function record(story: Story, outcome: Outcome, screenshotDir: string): Promise<StoryResult> {
  const folder = resolve(screenshotDir, relative(STORIES_DIR, storyPath(story.id)));
  await rm(folder, { recursive: true, force: true });
  if (outcome.screenshots.length > 0) await mkdir(folder, { recursive: true });
  const screenshots: string[] = [];
  for (const { step, png } of outcome.screenshots) {
    const file = join(folder, `step-${String(step + 1).padStart(3, "0")}.png`);
    await writeFile(file, png, "base64");
    screenshots.push(file);
  }
  const { status, problem, durationMs, consoleErrors, failedRequests } = outcome;
  return { id: story.id, status, problem, durationMs, screenshots, consoleErrors, failedRequests };
}

export function unplayed({ id }: Story, trouble: Trouble): StoryResult {
  return { id, ...trouble, durationMs: 0, screenshots: [], consoleErrors: [], failedRequests: [] };
}
