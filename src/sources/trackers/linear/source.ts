// A run's source in Linear: a project that exists, or one that is to be made from a spec.
import { join } from "node:path";
import { paragraphs } from "../../../agents/prompt-parts.ts";
import { UsageError } from "../../../core/errors.ts";
import type { NewWork } from "../../../core/events.ts";
import type { LinearProject } from "../../../core/tracker.ts";
import { type Arrival, requestArrival } from "../../../engine/arrival.ts";
import { hashesOf, workBeyond, workOf } from "../../../engine/file-work.ts";
import { addSpec } from "../../../engine/growth.ts";
import { APP_SPEC, isFile, readSourceFile, type SourceFile } from "../../../engine/source-file.ts";
import { backlogOf } from "../backlog.ts";
import type { Opening, TrackedSource } from "../open.ts";
import { settleAll } from "../owed.ts";
import { patiently } from "../patience.ts";
import { visible } from "../text.ts";
import { Unavailable } from "../types.ts";
import { Board } from "./board.ts";
import { Linear } from "./client.ts";
import { COMMIT } from "./comments.ts";
import { idFor, issueIds } from "./ids.ts";
import { chooseTeam, isNamed, ownProjectId, type ProjectNode, projectsNamed, requireProject } from "./locate.ts";
import { hasMarker, MARKER, readMarker } from "./marker.ts";
import { linearSettings } from "./settings.ts";

interface Files {
  spec?: SourceFile;
  further?: SourceFile;
}

export async function linearSource(opening: Opening): Promise<TrackedSource> {
  const { repo, input, runs } = opening;
  const read = (name?: string) => (name === undefined ? undefined : readSourceFile(repo.root, name));
  const files = { spec: await read(input.spec), further: await read(input.newSpec) };
  const { project: wanted } = input;
  return {
    isFor: ({ tracker, key }) =>
      tracker?.kind === "linear" && (!wanted || key === keyOf(wanted) || isNamed(tracker, wanted)),
    files: [files.spec?.name, files.further?.name, MARKER],
    arrive: () => arrive(opening, files),
    additions(state) {
      const file = files.further ?? (input.forceSpec ? files.spec : undefined);
      const isUnread =
        !file && files.spec && state.source.taken.length > 0 && !state.source.taken.includes(files.spec.hash);
      if (isUnread) return [{ type: "note", text: ignoring(files.spec as SourceFile) }];
      if (!file) return [];
      const { project } = state.source.tracker as LinearProject;
      const rest = unfiled(file, project, (id) => state.links.get(id)?.criterion);
      return addSpec(state, rest, { features: input.features, closed: runs.filter(({ ended }) => ended === "closed") });
    },
  };
}

const keyOf = (project: string): string => `linear:${project}`;
const ignoring = ({ name }: SourceFile): string =>
  `Linear says what to build. To add what is new in ${name}, pass --force-spec.`;

async function arrive(opening: Opening, files: Files): Promise<Arrival> {
  const { repo, input, runs } = opening;
  const settings = await linearSettings(repo.root);
  const linear = new Linear(settings);
  const [debt] = (await settleAll(repo.root)).owed;
  // Issues that a discarded run left at Done would pass for built.
  if (debt) throw new UsageError(`Linear has yet to hear how run ${debt.run} ended. ${debt.problem}`);
  const named = input.project ?? readMarker(repo.root)?.project;
  const file = files.spec ?? files.further ?? (named || input.request ? undefined : await usualSpec(repo.root));
  const origin = file ?? (input.request === undefined ? undefined : requestArrival(input.request).source);
  const key = named ? keyOf(named) : origin && keyOf(origin.key);
  const earlier = runs.find(({ source }) => source.tracker?.kind === "linear" && (!key || source.key === key))?.source;
  const known = named ?? (earlier?.tracker as LinearProject | undefined)?.project;
  if (!known && !origin)
    throw new UsageError(
      `There is no ${MARKER} here.`,
      "Switch to the branch that has it, name a project with --project, or make one with --spec.",
    );

  const create = async (team: string, id?: string): Promise<Arrival> => {
    const { title, key: from } = origin as Pick<SourceFile, "key" | "title">;
    const project = id ?? (await ownProjectId(opening, settings.team ?? team, from));
    const tracker: LinearProject = {
      kind: "linear",
      project,
      name: title,
      team,
      meta: idFor(project, "meta"),
      unmarked: true,
    };
    const empty = { context: "", criteria: [], tasks: [], sections: [] };
    const work = file
      ? withFeatures(empty, [file, files.spec && files.further], opening)
      : requestArrival(input.request ?? "").work;
    const taken = [file, files.further].flatMap((one) => (one ? hashesOf(one) : []));
    return { source: { key: key as string, title, taken, tracker }, work, choices: {}, notes: file?.warnings ?? [] };
  };
  try {
    const team = named || known ? undefined : await patiently(() => chooseTeam(linear, settings.team, opening));
    const id = known ?? (await ownProjectId(opening, settings.team ?? (team as string), origin?.key ?? ""));
    const found = await patiently(async () =>
      named || !origin ? requireProject(linear, id) : (await projectsNamed(linear, id))[0],
    );
    if (found?.trashed)
      throw new UsageError(
        `The Linear project ${found.name} has been deleted.`,
        "Restore it, or name another with --project.",
      );
    if (found)
      return await fromProject(
        opening,
        linear,
        found,
        { ...files, spec: files.spec ?? (files.further ? undefined : file) },
        key ?? keyOf(found.id),
      );
    return await create(team ?? (await patiently(() => chooseTeam(linear, settings.team, opening))), id);
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    // A spec can be built while Linear is away. A backlog that is kept there cannot.
    if (!known && settings.team) return create(settings.team);
    throw new UsageError(error.message, "Nothing has been spent. Try again later.");
  }
}

async function fromProject(
  opening: Opening,
  linear: Linear,
  node: ProjectNode,
  { spec, further }: Files,
  key: string,
): Promise<Arrival> {
  const { repo, input } = opening;
  const marker = readMarker(repo.root);
  const board = new Board(linear, node.id, marker?.meta);
  await patiently(() => board.pull(true));
  const { work: backlog, notes } = backlogOf(board.issues);
  // Issues that came from elsewhere may be the spec's features in other words, and prose is never expanded the same way twice.
  const isResumable = spec && !marker && !input.project && spec.backlog.entry !== "specify";
  const takesSpec = input.forceSpec || board.issues.size === 0 || isResumable;
  const files = [takesSpec ? spec : undefined, further].map(
    (file) => file && unfiled(file, node.id, (id) => board.issues.get(id)?.key),
  );
  const background = (spec ?? (await usualSpec(repo.root)))?.backlog.context || visible(node.content ?? "");
  const work = withFeatures({ ...backlog, context: paragraphs(background, backlog.context) }, files, opening);
  const tracker: LinearProject = {
    kind: "linear",
    project: node.id,
    name: node.name,
    team: node.teams.nodes[0]?.id ?? "",
    meta: [marker?.meta ?? "", ...board.metas].find((id) => board.metas.has(id)) ?? idFor(node.id, "meta"),
    unmarked: !hasMarker(repo.root),
  };
  if (spec && !takesSpec) notes.push(ignoring(spec));
  const taken = files.flatMap((file) => (file ? hashesOf(file) : []));
  return {
    source: { key, title: node.name, taken, tracker },
    work,
    choices: {},
    notes: [...notes, ...(await absentWork(opening, board))],
  };
}

function withFeatures(work: NewWork, files: Array<SourceFile | undefined>, { input, runs }: Opening): NewWork {
  const taken = runs.filter(({ ended }) => ended === "closed").flatMap(({ source }) => source.taken);
  let known = work;
  for (const file of files.filter((one) => one !== undefined)) {
    const isFirst = known.criteria.length + known.sections.length === 0;
    const more = isFirst
      ? workOf(file.backlog, input.features)
      : workBeyond({ ...known, taken }, file.backlog, input.features);
    known = {
      context: known.context.includes(more.context) ? known.context : paragraphs(known.context, more.context),
      criteria: [...known.criteria, ...more.criteria],
      tasks: [...known.tasks, ...more.tasks],
      sections: [...known.sections, ...more.sections],
      features: isFirst || known.sections.length === 0 ? more.features : undefined,
    };
  }
  return { ...known, context: paragraphs(input.request, known.context) };
}

/** The file without the features that have an issue. `criterionOf` names the criterion of such an issue. */
function unfiled(file: SourceFile, project: string, criterionOf: (issue: string) => string | undefined): SourceFile {
  const ids = issueIds(project, file.backlog.criteria);
  const filed = (feature: string): string | undefined => criterionOf(ids.get(feature) ?? "");
  const criteria = file.backlog.criteria
    .filter(({ id }) => !filed(id))
    .map((criterion) => ({ ...criterion, depends: criterion.depends?.map((id) => filed(id) ?? id) }));
  return { ...file, backlog: { ...file.backlog, criteria } };
}

async function usualSpec(root: string): Promise<SourceFile | undefined> {
  const path = [APP_SPEC, `prompts/${APP_SPEC}`].map((name) => join(root, name)).find(isFile);
  return path === undefined ? undefined : readSourceFile(root, path);
}

/** Done issues are not built again, so it matters whether their work is here. */
async function absentWork({ repo }: Opening, board: Board): Promise<string[]> {
  const comments = [...board.posted.values()].sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  const commit = comments.map(({ text }) => COMMIT.exec(text)?.[1]).find(Boolean);
  if (!commit || ![...board.issues.values()].some(({ status }) => status === "done")) return [];
  const [there, head] = await Promise.all([repo.resolve(commit), repo.resolve("HEAD")]);
  if (there && head && (await repo.isAncestor(there, head))) return [];
  return [
    `Linear has issues at Done whose commit, ${commit.slice(0, 7)}, is not in HEAD. Unless it was squashed or rebased, switch to its run branch first.`,
  ];
}
