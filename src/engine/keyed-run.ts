// Runs that are known by a key, and not by a request or a backlog file.
import { loadRoles } from "../agents/roles.ts";
import type { Source } from "../core/charter.ts";
import { type Errand, requireSound } from "../core/errands.ts";
import type { Happening } from "../core/events.ts";
import type { RunState } from "../core/state.ts";
import { slug } from "../core/text.ts";
import { Journal } from "../store/journal.ts";
import { lastRunOf, runDir } from "../store/runs.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { beginRun, type OpenedRun, type RunOptions } from "./begin-run.ts";
import { openAlone } from "./opening.ts";
import { startingPoint } from "./project.ts";

export interface ErrandsInput extends Pick<RunOptions, "agentsDir"> {
  /** Names the run. An unfinished one with the same `key`, by default the title, goes on. */
  title: string;
  key?: string;
  errands: Errand[];
}

interface Keyed {
  source: Source;
  /** The first events of a new run. */
  opening: Happening[];
  /** What an open one has to be told. */
  news?(state: RunState): Happening[];
}

export async function openKeyed(
  repo: Repo,
  { source, opening, news }: Keyed,
  options: Parameters<typeof beginRun>[3] & { new?: boolean },
): Promise<OpenedRun> {
  const { root } = repo;
  return openAlone(root, async () => {
    const last = options.new ? undefined : lastRunOf(root, source.key, slug(source.title, "run"));
    if (!last || last.ended)
      return beginRun(
        repo,
        await startingPoint(repo, [".dev/", ".dev/roadmap.md"]),
        { source, opening, choices: {}, notes: [] },
        options,
      );
    const journal = await Journal.open(runDir(root, last.charter.run));
    return { journal, news: news?.(journal.state) ?? [], choices: {} };
  });
}

function errandsKey(key: string): string {
  return `errands:${key}`;
}

/** The latest run of these errands, if it was finished for the project as it is now. */
export async function doneAtHead(
  repo: Repo,
  { title, key = title }: Pick<ErrandsInput, "title" | "key">,
): Promise<RunState | undefined> {
  const last = lastRunOf(repo.root, errandsKey(key), "");
  return last?.status === "approved" && last.charter.base === (await repo.resolve("HEAD")) ? last : undefined;
}

/** A run that holds nothing but these. */
export function openErrands(repo: Repo, { title, key = title, errands, agentsDir }: ErrandsInput): Promise<OpenedRun> {
  requireSound(errands, loadRoles(repo.root, { agentsDir }));
  const source = { key: errandsKey(key), title, taken: [] };
  return openKeyed(repo, { source, opening: [{ type: "errands.added", errands }] }, { agentsDir, errandsOnly: true });
}
