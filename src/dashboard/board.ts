// The projects and runs that the dashboard shows. A request can name nothing else.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { messageOf } from "../core/errors.ts";
import type { RunState } from "../core/state.ts";
import { hashOf } from "../store/hash.ts";
import { journalPath } from "../store/journal-reader.ts";
import { isLive, listRuns, readRun, runDir } from "../store/runs.ts";
import { asItStands } from "../workspace/standing.ts";
import { FollowedRun } from "./followed-run.ts";
import { cardOf, type RunCard } from "./views/head.ts";

export interface Project {
  id: string;
  name: string;
  root: string;
  /** The most recently active first. */
  runs: Array<RunCard | { run: string; problem: string }>;
}

const MOST_FOLLOWED = 32;
const RESCAN_MS = 15_000;

export class Board {
  readonly #findRoots: () => string[];
  #roots = new Map<string, string>();
  #scannedAt = 0;
  /** By folder, the least recently used first. */
  readonly #followed = new Map<string, FollowedRun>();
  /** Of runs at rest, so that listing them does not keep them in memory. */
  readonly #cards = new Map<string, { changed: number; until: number; card: Project["runs"][number] }>();

  constructor(findRoots: () => string[]) {
    this.#findRoots = findRoots;
    this.#scan();
  }

  async projects(): Promise<Project[]> {
    if (Date.now() - this.#scannedAt > RESCAN_MS) this.#scan();
    const projects: Project[] = [];
    for (const [id, root] of this.#roots) {
      const runs = [];
      for (const run of listRuns(root)) runs.push(await this.#card(root, run));
      projects.push({ id, name: basename(root), root, runs });
    }
    return projects;
  }

  find(project: string, run: string): FollowedRun | undefined {
    const root = this.#roots.get(project);
    return root !== undefined && listRuns(root).includes(run) ? this.#follow(root, run) : undefined;
  }

  #scan(): void {
    this.#roots = new Map(this.#findRoots().map((root) => [hashOf(root, 8), root]));
    this.#scannedAt = Date.now();
  }

  #follow(root: string, run: string): FollowedRun {
    const dir = runDir(root, run);
    const followed = this.#followed.get(dir) ?? new FollowedRun(root, run);
    this.#followed.delete(dir);
    this.#followed.set(dir, followed);
    const [oldest] = this.#followed.keys();
    if (oldest && this.#followed.size > MOST_FOLLOWED) this.#followed.delete(oldest);
    return followed;
  }

  /** A run at rest needs no timeline or log to be listed. */
  async #stateOf(root: string, run: string): Promise<RunState> {
    const isFollowed = this.#followed.has(runDir(root, run)) || (await isLive(root, run));
    return isFollowed ? (await this.#follow(root, run).read()).state : asItStands(root, readRun(root, run));
  }

  async #card(root: string, run: string): Promise<Project["runs"][number]> {
    const dir = runDir(root, run);
    const changed = statSync(journalPath(dir), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const known = this.#cards.get(dir);
    if (known?.changed === changed && Date.now() < known.until) return known.card;
    const card = await this.#stateOf(root, run).then(
      (state) => ({ ...cardOf(state), run }),
      (error: unknown) => ({ run, problem: messageOf(error) }),
    );
    // An open run can change with no event: a person may commit on its branch.
    const until = "problem" in card || card.ended ? Number.POSITIVE_INFINITY : Date.now() + RESCAN_MS;
    if ("problem" in card || card.status !== "running") this.#cards.set(dir, { changed, until, card });
    return card;
  }
}
