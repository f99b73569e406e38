// Names a new run, fixes its charter and opens its journal.
import { existsSync, mkdirSync } from "node:fs";
import { loadGuidance } from "../agents/guidance.ts";
import { loadRoles } from "../agents/roles.ts";
import { projectKind } from "../checks/app/detect.ts";
import { treeAt } from "../checks/tree.ts";
import type { Charter } from "../core/charter.ts";
import { UsageError } from "../core/errors.ts";
import { type Happening, JOURNAL_VERSION } from "../core/events.ts";
import type { Choices } from "../core/limits.ts";
import { freshId, slug } from "../core/text.ts";
import type { NewWork, Size } from "../core/work.ts";
import type { Arrival } from "../sources/arrival.ts";
import { Journal } from "../store/journal.ts";
import { neverBegan, runDir } from "../store/runs.ts";
import { branchRef } from "../workspace/git/ref-names.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { holdsCode, type StartingPoint } from "./project.ts";

export interface RunOptions {
  size?: Size;
  /** Run every role, whatever the size. */
  full?: boolean;
  /** Run planner, critic and judge, whatever the size. */
  judged?: boolean;
  /** A folder of role files that win over the project's. */
  agentsDir?: string;
}

export interface OpenedRun {
  journal: Journal;
  /** To record as the sitting starts. */
  news: Happening[];
  choices: Choices;
}

export async function beginRun(
  repo: Repo,
  { base, target, notes }: StartingPoint,
  arrival: Arrival | (Omit<Arrival, "work"> & { opening: Happening[] }),
  { size, full, judged, agentsDir, verifies, errandsOnly }: RunOptions & Pick<Charter, "verifies" | "errandsOnly">,
): Promise<OpenedRun> {
  const { root } = repo;
  const { source, choices, notes: sourceNotes } = arrival;
  const opening: Happening[] = "work" in arrival ? [{ type: "work.added", work: arrival.work }] : arrival.opening;
  const text = opening.map((event) => textOfEvent(event)).join("\n");
  const warnings: string[] = [];
  const [tree, run] = await Promise.all([treeAt(repo, base), freeName(repo, source.title)]);
  const charter: Charter = {
    run,
    source,
    base,
    target,
    fresh: !holdsCode(tree.files),
    projectKind: await projectKind(tree, text),
    roles: loadRoles(root, { agentsDir, warn: (text) => warnings.push(text) }),
    guidance: loadGuidance(root),
    size,
    full,
    judged,
    verifies,
    errandsOnly,
  };
  mkdirSync(runDir(root, run), { recursive: true });
  const at = Date.now();
  const journal = await Journal.open(runDir(root, run), [
    { type: "run.started", version: JOURNAL_VERSION, charter, at },
    ...opening.map((event) => ({ ...event, at })),
  ]);
  return { journal, choices, news: [...notes, ...sourceNotes, ...warnings].map((text) => ({ type: "note", text })) };
}

async function freeName(repo: Repo, title: string): Promise<string> {
  const branches = await repo.listRefs("refs/heads/slipway");
  if (branches.includes("refs/heads/slipway")) {
    throw new UsageError(
      "A branch named slipway is in the way of the run branch, slipway/<run>.",
      "Rename it with `git branch -m slipway NAME`.",
    );
  }
  const has = (name: string): boolean =>
    branches.includes(branchRef(name)) || (existsSync(runDir(repo.root, name)) && !neverBegan(runDir(repo.root, name)));
  return freshId(slug(title, "run"), { has });
}

function textOfEvent(event: Happening): string {
  if (event.type === "errands.added") return event.errands[0]?.prompt ?? "";
  return event.type === "work.added" ? textOf(event.work) : "";
}

function textOf({ request, context, sections, criteria }: NewWork): string {
  const steps = criteria.slice(0, 200).flatMap(({ steps = [] }) => steps);
  return [request, context, ...[...sections, ...criteria].slice(0, 200).map(({ text }) => text), ...steps].join("\n");
}
