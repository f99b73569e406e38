// Turns what a person points at into a new run's source and its first work.
import { basename, join } from "node:path";
import type { Source } from "../core/charter.ts";
import { UsageError } from "../core/errors.ts";
import type { Choices } from "../core/limits.ts";
import type { RunState } from "../core/state.ts";
import { clip, firstLine } from "../core/text.ts";
import { type NewWork, newWork } from "../core/work.ts";
import { isFile } from "../store/files.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { hashesOf, isSpec, workBeyond, workOf } from "./file-work.ts";
import { readSource } from "./read.ts";
import { APP_SPEC, FEATURE_LIST, readSourceFile, type SourceFile, whereItLives } from "./source-file.ts";

const MAX_REQUEST = 200_000;

export interface SourceInput {
  /** Beside a file, it is context for the file's work. */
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
}

export interface Arrival {
  source: Source;
  work: NewWork;
  /** Limits that the source sets for itself. */
  choices: Choices;
  notes: string[];
}

export interface FileOptions {
  features?: number;
  /** It adds to the project's features, whatever its format. */
  isFurther: boolean;
  /** Take in what is new in it, though the project's feature list came from it. */
  force: boolean;
  /** The project's closed runs. */
  closed: RunState[];
}

export function requestArrival(text: string): Arrival {
  const request = text.trim();
  if (!request) throw new UsageError("The request is empty.", 'As in `slipway build "Add a health check"`.');
  if (request.length > MAX_REQUEST)
    throw new UsageError(`A request is at most ${MAX_REQUEST} characters.`, "Put it in a file, and pass --spec.");
  return {
    source: { key: `request:${request}`, title: clip(firstLine(request), 100), taken: [] },
    work: newWork({ request }),
    choices: {},
    notes: [],
  };
}

export async function fileArrival(repo: Repo, base: string, file: SourceFile, options: FileOptions): Promise<Arrival> {
  const { key, title, name, backlog } = file;
  const arrival: Arrival = {
    source: { key, title, taken: hashesOf(file) },
    work: workOf(backlog, options.features),
    choices: { sprintBudgetUsd: backlog.budgetUsd, maxAttempts: backlog.maxAttempts },
    notes: [...file.warnings],
  };
  const { source, work } = arrival;
  const list = join(repo.root, FEATURE_LIST);
  const joinsList = options.isFurther && name !== FEATURE_LIST && isFile(list);
  if (!isSpec(backlog) && !joinsList) {
    source.backlog = { path: name, lives: await whereItLives(repo, base, name) };
    // A feature list says nothing of the stack or the purpose. The spec that it was made from does.
    const spec = join(repo.root, APP_SPEC);
    if (name === FEATURE_LIST && !work.context && isFile(spec)) work.context = (await readSource(spec)).context;
    return arrival;
  }
  const lives = isFile(list) ? await whereItLives(repo, base, FEATURE_LIST) : "branch";
  source.backlog = { path: FEATURE_LIST, lives, generated: true };
  return isFile(list) ? besideList(arrival, file, await readSourceFile(repo.root, list), options) : arrival;
}

/** A spec, in a project that has a feature list. */
function besideList(arrival: Arrival, file: SourceFile, list: SourceFile, options: FileOptions): Arrival {
  const { criteria, tasks } = list.backlog;
  const taken = options.closed.flatMap(({ source }) => source.taken);
  const builtBefore = options.closed.some(({ source }) => source.key === file.key);
  const listCameFromIt = builtBefore || file.isTemplate || basename(file.name) === APP_SPEC;
  if (options.isFurther || options.force || !listCameFromIt) {
    const added = workBeyond({ criteria, tasks, taken }, file.backlog, options.features);
    return {
      ...arrival,
      work: { ...added, criteria: [...criteria, ...added.criteria], tasks: [...tasks, ...added.tasks] },
    };
  }
  const isCurrent = taken.includes(file.hash);
  const change = builtBefore ? `${file.name} has changed since it was built. ` : "";
  const hint = `${change}To add what is new in ${file.name}, pass --force-spec; finished work is kept.`;
  return {
    ...arrival,
    source: { ...arrival.source, taken: isCurrent ? arrival.source.taken : [] },
    work: { ...workOf(list.backlog), context: file.backlog.context },
    notes: [`Carrying on from ${FEATURE_LIST}.${isCurrent ? "" : ` ${hint}`}`],
  };
}
