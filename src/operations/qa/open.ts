// `slipway qa` is a run that builds nothing. This finds the one that is under way, or begins one.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Source, Verification } from "../../core/charter.ts";
import { UsageError } from "../../core/errors.ts";
import { branchOf, type RunState } from "../../core/state.ts";
import { some } from "../../core/text.ts";
import type { NewWork } from "../../core/work.ts";
import { beginRun, type OpenedRun } from "../../engine/begin-run.ts";
import { discardRun } from "../../engine/discard.ts";
import { openAlone, openAsItIs } from "../../engine/opening.ts";
import { startingPoint } from "../../engine/project.ts";
import { FEATURE_LIST, readSourceFile, type SourceFile, usualFile, whereItLives } from "../../sources/source-file.ts";
import { checksAt } from "../../steps/baseline.ts";
import type { Config } from "../../store/config/types.ts";
import { isLive, lastRunOf } from "../../store/runs.ts";
import { withJournal } from "../../store/with-journal.ts";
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

  return openAlone(root, async () => {
    const last = lastRunOf(root, source.key, "");
    const open = last?.ended ? undefined : last;
    if (open && open.charter.base === start.base && open.source.taken[0] === file?.hash) {
      return openAsItIs(root, open.charter.run);
    }
    const { work, verifies } = await scopeOf(repo, config, start.base, file, input);
    const notes = open && (await supersede(repo, open)) ? [`It takes the place of run ${open.charter.run}.`] : [];
    return beginRun(repo, start, { source, work, choices: {}, notes }, { verifies });
  });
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
  await withJournal(repo.root, charter.run, (journal) => discardRun(repo, journal));
  return true;
}
