// The evidence, with what a page needs to lead from it to stories, screenshots and diffs.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { StoryStep } from "../../core/evidence.ts";
import type { Landing, RunState } from "../../core/state.ts";
import { type Evidence, evidenceOf } from "../../report/evidence.ts";
import { staysInside } from "../../store/inside.ts";

export interface EvidenceView extends Evidence {
  /** The steps of each story that is a criterion's proof. */
  stories: Array<[id: string, steps: StoryStep[]]>;
  landings: Array<Pick<Landing, "by" | "task" | "commit" | "lines"> & { files: number }>;
}

const LARGEST_SCREENSHOT = 20 * 2 ** 20;

/** Screenshots are named from the run's folder, which stays true when the project has been moved. */
export function evidenceView(state: RunState): EvidenceView {
  const evidence = evidenceOf(state);
  const folder = `/.slipway/runs/${state.charter.run}/`;
  return {
    ...evidence,
    criteria: evidence.criteria.map((criterion) => ({
      ...criterion,
      screenshots: criterion.screenshots.flatMap((path) => path.split(folder).slice(1).slice(-1)),
    })),
    stories: evidence.criteria.flatMap(({ proof }): EvidenceView["stories"] => {
      const story = proof?.by === "story" ? state.stories.get(proof.what) : undefined;
      return story ? [[story.id, story.steps]] : [];
    }),
    landings: state.history.map(({ by, task, commit, lines, files }) => ({
      by,
      task,
      commit,
      lines,
      files: files.length,
    })),
  };
}

/** Undefined unless it is a PNG file that, with its links resolved, lies in the run's folder. */
export function readScreenshot(runDir: string, name: string): Buffer<ArrayBuffer> | undefined {
  const path = join(runDir, name);
  try {
    const stats = statSync(path);
    const isScreenshot = name.endsWith(".png") && stats.isFile() && stats.size <= LARGEST_SCREENSHOT;
    return isScreenshot && staysInside(runDir, path) ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}
