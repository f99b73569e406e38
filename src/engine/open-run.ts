// Finds the open run that a `build` means, or begins one.
import { existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { loadGuidance } from "../agents/guidance.ts";
import { loadRoles } from "../agents/roles.ts";
import { projectKind } from "../checks/app/detect.ts";
import { UsageError } from "../core/errors.ts";
import { type Charter, type Choices, type Happening, JOURNAL_VERSION } from "../core/events.ts";
import type { RunState } from "../core/state.ts";
import { freshId, slug } from "../core/text.ts";
import type { Size } from "../core/work.ts";
import { branchRef } from "../steps/ref-names.ts";
import { Journal } from "../store/journal.ts";
import { lockFile } from "../store/lock.ts";
import { lastRunOf, listRuns, neverBegan, prepareRunsDir, readRun, runDir, runsDir } from "../store/runs.ts";
import type { Repo } from "../workspace/git/repo.ts";
import {
  type Arrival,
  fileArrival,
  keyOfFile,
  readSourceFile,
  requestArrival,
  type SourceFile,
  titleOfFile,
  usualFile,
} from "./arrival.ts";
import { addSpec, sourceChanges } from "./growth.ts";
import { holdsCode, startingPoint } from "./project.ts";

export interface BuildInput {
  request?: string;
  /** A spec, plan or backlog file, or a template's name. */
  spec?: string;
  /** A further spec, whose features are added. */
  newSpec?: string;
  /** Take in a spec that has changed. */
  forceSpec?: boolean;
  /** How many features to make of a spec in prose. */
  features?: number;
  /** Begin another run, even if one with this source is open. */
  new?: boolean;
  size?: Size;
  /** Run every role, whatever the size. */
  full?: boolean;
  /** A folder of role files that win over the project's. */
  agentsDir?: string;
}

export interface OpenedRun {
  journal: Journal;
  /** To record as the sitting starts. */
  news: Happening[];
  choices: Choices;
}

export async function openRun(repo: Repo, input: BuildInput): Promise<OpenedRun> {
  const { root } = repo;
  const usual = input.request === undefined && input.newSpec === undefined ? usualFile(root) : undefined;
  const [file, further] = await Promise.all(
    [input.spec ?? usual, input.newSpec].map((spec) => (spec === undefined ? undefined : readSourceFile(root, spec))),
  );
  const request = !file && input.request !== undefined ? requestArrival(input.request) : undefined;
  prepareRunsDir(root);
  // Two copies that start together must find one run, not make two.
  const lock = await lockFile(join(runsDir(root), ".lock"));
  try {
    const known = file ? { key: keyOfFile(file), title: titleOfFile(file) } : request?.source;
    const last = known
      ? lastRunOf(root, known.key, slug(known.title, "run"), input.new)
      : latestOpen(root, further !== undefined);
    if (last && !last.ended && !input.new) return await reopen(repo, last, input, file, further);

    const start = await startingPoint(repo);
    const first = file ?? further;
    const grow = !file || input.forceSpec === true || !isProjectsSpec(file, last);
    const arrival =
      request ?? (first && (await fileArrival(repo, start.base, first, { features: input.features, grow })));
    if (!arrival)
      throw new UsageError(
        "There is nothing to build from.",
        'Give a request, as in `slipway build "Add a health check"`, or a file with --spec.',
      );
    if (first && input.request) arrival.work.context = `${input.request}\n\n${arrival.work.context}`.trim();
    if (file && last && !grow && !last.source.taken.includes(file.hash))
      arrival.notes.push(`${file.name} has changed since the last run.`);
    const opened = await begin(repo, start, arrival, input);
    if (further && further !== first) opened.news.push(...addSpec(opened.journal.state, further, input.features));
    return opened;
  } finally {
    lock.release();
  }
}

async function reopen(
  repo: Repo,
  run: RunState,
  input: BuildInput,
  file?: SourceFile,
  further?: SourceFile,
): Promise<OpenedRun> {
  const journal = await Journal.open(runDir(repo.root, run.charter.run));
  try {
    const { features } = input;
    const changes = file
      ? await sourceChanges(repo, journal.state, file, { force: input.forceSpec === true, features })
      : [];
    return { journal, news: [...changes, ...(further ? addSpec(journal.state, further, features) : [])], choices: {} };
  } catch (error) {
    await journal.close();
    throw error;
  }
}

async function begin(
  repo: Repo,
  { base, target, notes }: Awaited<ReturnType<typeof startingPoint>>,
  { source, work, choices, notes: sourceNotes }: Arrival,
  { size, full, agentsDir }: BuildInput,
): Promise<OpenedRun> {
  const { root } = repo;
  const warnings: string[] = [];
  const [files, branches] = await Promise.all([repo.listFiles(base), repo.listRefs("refs/heads/slipway")]);
  if (branches.includes("refs/heads/slipway")) {
    throw new UsageError(
      "A branch named slipway is in the way of the run branch, slipway/<run>.",
      "Rename it with `git branch -m slipway NAME`.",
    );
  }
  const isTaken = (name: string): boolean =>
    branches.includes(branchRef(name)) || (existsSync(runDir(root, name)) && !neverBegan(runDir(root, name)));
  const run = freshId(slug(source.title, "run"), { has: isTaken });
  const asked = [
    work.request,
    work.context,
    ...[...work.sections, ...work.criteria].slice(0, 200).map(({ text }) => text),
  ];
  const charter: Charter = {
    run,
    source,
    base,
    target,
    fresh: !holdsCode(files),
    projectKind: await projectKind({ files, read: (path) => repo.readFile(base, path) }, asked.join("\n")),
    roles: loadRoles(root, { agentsDir, warn: (text) => warnings.push(text) }),
    guidance: loadGuidance(root),
    size,
    full,
  };
  mkdirSync(runDir(root, run), { recursive: true });
  const at = Date.now();
  const journal = await Journal.open(runDir(root, run), [
    { type: "run.started", version: JOURNAL_VERSION, charter, at },
    { type: "work.added", work, at },
  ]);
  return { journal, choices, news: [...notes, ...sourceNotes, ...warnings].map((text) => ({ type: "note", text })) };
}

/** Whether the project's feature list was made from this spec, so that it holds the spec's features already. */
function isProjectsSpec(file: SourceFile, last: RunState | undefined): boolean {
  return last?.ended === "closed" || file.isTemplate || basename(file.path) === "app_spec.txt";
}

function latestOpen(root: string, withBacklog: boolean): RunState | undefined {
  for (const run of listRuns(root)) {
    const state = readRun(root, run);
    if (!state.ended && (!withBacklog || state.source.backlog)) return state;
  }
  return undefined;
}
