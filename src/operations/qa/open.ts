// `slipway qa` is a run that builds nothing. This finds the one that is under way, or begins one.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../core/errors.ts";
import type { NewWork, Source, Verification } from "../../core/events.ts";
import { branchOf, type RunState } from "../../core/state.ts";
import { some } from "../../core/text.ts";
import { beginRun, type OpenedRun } from "../../engine/begin-run.ts";
import { discardRun } from "../../engine/discard.ts";
import { startingPoint } from "../../engine/project.ts";
import { FEATURE_LIST, readSourceFile, type SourceFile, usualFile, whereItLives } from "../../sources/source-file.ts";
import { checksAt } from "../../steps/baseline.ts";
import type { Config } from "../../store/config/types.ts";
import { Journal } from "../../store/journal.ts";
import { lockFile } from "../../store/lock.ts";
import { isLive, lastRunOf, prepareRunsDir, runDir, runsDir } from "../../store/runs.ts";
import type { Repo } from "../../workspace/git/repo.ts";
import { knownProofs } from "./known-proofs.ts";

export interface QaInput {
  /** The backlog whose criteria are verified. By default, the project's own. */
  spec?: string;
  /** Only this criterion. */
  featureId?: string | number;
  /** Only what passed before, with no model call. */
  regression?: boolean;
}

export async function openQaRun(repo: Repo, config: Config, input: QaInput): Promise<OpenedRun> {
  const { root } = repo;
  if (!(await repo.resolve("HEAD"))) throw new UsageError("There is no commit to verify.", "Commit the project first.");
  const [start, file] = await Promise.all([startingPoint(repo), backlogOf(root, input.spec)]);
  const title = ["QA", input.regression ? "regression" : [], input.featureId ?? []].flat().join(" ");
  const source: Source = { key: `qa:${file?.name ?? ""}:${title}`, title, taken: file ? [file.hash] : [] };
  if (file && !input.regression)
    source.backlog = { path: file.name, lives: await whereItLives(repo, start.base, file.name) };

  prepareRunsDir(root);
  const lock = await lockFile(join(runsDir(root), ".lock"));
  try {
    const last = lastRunOf(root, source.key, "");
    const open = last?.ended ? undefined : last;
    if (open && open.charter.base === start.base && open.source.taken[0] === file?.hash) {
      return { journal: await Journal.open(runDir(root, open.charter.run)), news: [], choices: {} };
    }
    const { work, verifies } = await scopeOf(repo, config, start.base, file, input);
    const notes = open && (await supersede(repo, open)) ? [`It takes the place of run ${open.charter.run}.`] : [];
    return await beginRun(repo, start, { source, work, choices: {}, notes }, { verifies });
  } finally {
    lock.release();
  }
}

/** A spec in prose has no criteria of its own: `build` wrote them out as the project's feature list. */
async function backlogOf(root: string, spec: string | undefined): Promise<SourceFile | undefined> {
  const list = existsSync(join(root, FEATURE_LIST)) ? join(root, FEATURE_LIST) : undefined;
  const path = spec ?? list ?? usualFile(root);
  const file = path === undefined ? undefined : await readSourceFile(root, path);
  if (file?.backlog.entry !== "specify") return file;
  if (list) return readSourceFile(root, list);
  if (spec === undefined) return undefined;
  throw new UsageError(`${file.name} is prose, and lists no criteria.`, "Give a feature list, plan or to-do list.");
}

async function scopeOf(
  repo: Repo,
  config: Config,
  base: string,
  file: SourceFile | undefined,
  { featureId, regression = false }: QaInput,
): Promise<{ work: NewWork; verifies: Verification }> {
  const { stories } = await checksAt(repo, config, base);
  const all = knownProofs(repo.root, { path: file?.name, criteria: file?.backlog.criteria ?? [] }, stories);
  const named = all.filter(({ criterion }) => featureId === undefined || criterion.id === String(featureId));
  if (featureId !== undefined && named.length === 0) {
    const ids = all.map(({ criterion }) => criterion.id);
    const hint = ids.length > 0 ? `There are: ${some(ids, 10)}.` : "No backlog was found. Give one with --spec.";
    throw new UsageError(`There is no criterion with the id ${featureId}.`, hint);
  }
  if (regression) for (const { known } of named) known.steps = undefined;
  const isKnown = ({ known }: (typeof all)[number]): boolean => Boolean(known.stories[0] ?? known.test ?? known.steps);
  // With no model, a criterion that has nothing to run can only be listed, as imported.
  const criteria = named
    .filter((entry) => !regression || entry.criterion.imported || isKnown(entry))
    .map(({ criterion }) => (regression ? { ...criterion, imported: true } : criterion));
  return {
    work: { context: file?.backlog.context ?? "", criteria, tasks: [], sections: [] },
    verifies: { regression, known: named.filter(isKnown).map(({ known }) => known) },
  };
}

/** An earlier run of the same command is about an older project. Its stories have been carried over by now. */
async function supersede(repo: Repo, { charter, history, tip }: RunState): Promise<boolean> {
  const branch = branchOf(charter.run);
  const isUntouched = history.every(({ by }) => by === "engine") && (await repo.resolve(branch)) === tip;
  if (!isUntouched || (await repo.checkedOutAt(branch)) || (await isLive(repo.root, charter.run))) return false;
  const journal = await Journal.open(runDir(repo.root, charter.run));
  await discardRun(repo, journal).finally(() => journal.close());
  return true;
}
