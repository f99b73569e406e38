// A project that exists, as a new run's source.
import { UsageError } from "../../../core/errors.ts";
import { paragraphs } from "../../../core/prompt-parts.ts";
import { short } from "../../../core/text.ts";
import type { LinearProject } from "../../../core/tracker.ts";
import { type Arrival, requestArrival } from "../../arrival.ts";
import { hashesOf } from "../../file-work.ts";
import type { SourceFile } from "../../source-file.ts";
import { backlogOf } from "../backlog.ts";
import type { Opening } from "../open.ts";
import type { Debt } from "../owed.ts";
import { visible } from "../text.ts";
import { Board } from "./board.ts";
import type { Linear } from "./client.ts";
import { COMMIT } from "./comments.ts";
import { type Specs, unfiled, unreadNote, usualSpec, withFeatures } from "./features.ts";
import { idFor } from "./ids.ts";
import type { ProjectNode } from "./locate.ts";
import { readMarker } from "./marker.ts";
import { takeRewordings } from "./rewording.ts";

type Context = Opening & { linear: Linear; owed: Debt[] };

export async function fromProject(
  context: Context,
  node: ProjectNode,
  { spec, further }: Specs,
  key: string,
): Promise<Arrival> {
  const { repo, input, linear } = context;
  requireSettled(context, node.id);
  const marker = readMarker(repo.root);
  const board = new Board(linear, node.id, marker?.meta);
  await board.pull(true);
  const isEmpty = board.issues.size === 0;
  // Issues from elsewhere may be the spec's features in other words, and prose never gives the same features twice.
  const cameFromSpec = !marker && !input.project && spec?.backlog.entry !== "specify";
  const takesSpec = input.forceSpec || isEmpty || cameFromSpec;
  const files: SourceFile[] = [];
  for (const file of [takesSpec ? spec : undefined, further]) {
    if (!file) continue;
    const filed = await takeRewordings(linear, board, file.backlog.criteria, file === spec);
    files.push(unfiled(file, filed, (id) => board.issues.get(id)?.key));
  }
  const { work: backlog, notes } = backlogOf(board.issues);
  notes.push(...files.flatMap(({ warnings }) => warnings));
  if (spec && !takesSpec) notes.push(unreadNote(spec));
  const background = (spec ?? (await usualSpec(repo.root)))?.backlog.context || visible(node.content ?? "");
  const work =
    isEmpty && files.length === 0 && input.request
      ? requestArrival(input.request).work
      : withFeatures({ ...backlog, context: paragraphs(background, backlog.context) }, files, context);
  const tracker: LinearProject = {
    kind: "linear",
    project: node.id,
    name: node.name,
    team: node.teams.nodes[0]?.id ?? "",
    meta: [marker?.meta ?? "", ...board.metas].find((id) => board.metas.has(id)) ?? idFor(node.id, "meta"),
    unmarked: !marker,
  };
  const source = { key, title: node.name, taken: files.flatMap(hashesOf), tracker };
  return { source, work, choices: {}, notes: [...notes, ...(await absentWork(context, board))] };
}

/** Issues that a discarded run has left at Done would pass for built. */
function requireSettled({ runs, owed }: Context, project: string): void {
  for (const { charter, source, ended } of runs) {
    const debt = owed.find(({ run }) => run === charter.run);
    if (debt && ended === "discarded" && (source.tracker as LinearProject).project === project)
      throw new UsageError(`Linear has yet to hear that run ${debt.run} was discarded. ${debt.problem}`);
  }
}

/** Done issues are not built again, so it matters whether their work is here. */
async function absentWork({ repo }: Context, board: Board): Promise<string[]> {
  const comments = [...board.posted.values()].sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  const done = comments.filter(({ issue }) => board.issues.get(issue)?.status === "done");
  const commit = done.map(({ text }) => COMMIT.exec(text)?.[1]).find(Boolean);
  if (!commit) return [];
  const [there, head] = await Promise.all([repo.resolve(commit), repo.resolve("HEAD")]);
  if (there && head && (await repo.isAncestor(there, head))) return [];
  return [
    `Linear has issues at Done whose commit, ${short(commit)}, is not in HEAD. Unless it was squashed or rebased, switch to its run branch first.`,
  ];
}
