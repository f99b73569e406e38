// `plan`, `approve`, `sprint` and `ralph`: each finds or begins a run, and holds an ordinary sitting on it.
import { join } from "node:path";
import { briefIsWaiting } from "../core/brief.ts";
import type { Source } from "../core/charter.ts";
import { NothingToDo, UsageError } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import { eventsFor, type Instruction } from "../core/instructions.ts";
import type { Outcome } from "../core/outcome.ts";
import type { RunState } from "../core/state.ts";
import { tasksWith } from "../core/task-index.ts";
import { clip } from "../core/text.ts";
import type { RunOptions } from "../engine/begin-run.ts";
import type { Desk, SittingOptions } from "../engine/desk.ts";
import { doneAtHead, openErrands, openKeyed } from "../engine/keyed-run.ts";
import { type BuildInput, isOpenBuild, openRun } from "../engine/open-run.ts";
import { openAsItIs } from "../engine/opening.ts";
import { steer } from "../engine/steer.ts";
import { findRoadmap, type RoadmapFile, roadmapPath } from "../sources/roadmap-file.ts";
import { usualFile } from "../sources/source-file.ts";
import { sprintWork } from "../steps/goal-prompts.ts";
import { planEdits } from "../steps/plan-file.ts";
import { isFile } from "../store/files.ts";
import { hashOf } from "../store/hash.ts";
import { isLive, openRuns, pickRun } from "../store/runs.ts";
import { withJournal } from "../store/with-journal.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { type RoadmapInput, roadmapErrands } from "./roadmap.ts";

export interface Approval {
  run: string;
  subject: "plan" | "brief";
  /** A process is at work on the run, and acts on it. */
  live: boolean;
}

export interface PlanInput extends RunOptions, Pick<BuildInput, "new"> {
  /** A spec or to-do list to plan from, in place of the roadmap. */
  spec?: string;
}

export interface BuildOrRoadmap extends BuildInput {
  /** With no other source and no roadmap, make a roadmap and build its first sprint. */
  orRoadmap?: boolean;
}

export interface SprintInput extends Pick<RunOptions, "agentsDir"> {
  /** By default, the run whose plan is waiting. */
  run?: string;
  /** Reopen failed tasks. */
  retry?: boolean;
}

export type RalphInput = Omit<PlanInput, "spec"> & Pick<SprintInput, "retry">;

const SPRINT_FILE = ".dev/sprint.md";
const SPRINT_TITLE = "The roadmap's next sprint";
const NO_SOURCE = new Set(["new", "size", "full", "agentsDir", "orRoadmap"]);

export async function roadmap({ repo, sit }: Desk, input: RoadmapInput, options: SittingOptions): Promise<Outcome> {
  const errands = await roadmapErrands(repo, input);
  if (input.once && (await doneAtHead(repo, errands))) throw new NothingToDo("It has been written for this commit.");
  return sit(await openErrands(repo, errands), options);
}

export async function plan(desk: Desk, input: PlanInput, options: SittingOptions): Promise<Outcome> {
  const planning: SittingOptions = { ...options, only: "plan" };
  if (input.spec === undefined) return fromRoadmap(desk, input, planning);
  return desk.sit(await openRun(desk.repo, { ...input, judged: true }), planning);
}

/** A `build` that names no source, where there is no backlog file and no run to go on with. */
export function meansRoadmap(root: string, input: BuildOrRoadmap): boolean {
  if (Object.entries(input).some(([key, value]) => !NO_SOURCE.has(key) && value !== undefined && value !== false))
    return false;
  if (usualFile(root) || !(input.orRoadmap || roadmapPath(root))) return false;
  return Boolean(input.new) || !openRuns(root).some(isOpenBuild);
}

/** One sprint. A roadmap that is missing is made first, in a run of its own, but under the same cap. */
export async function fromRoadmap(desk: Desk, input: PlanInput, options: SittingOptions): Promise<Outcome> {
  const { repo } = desk;
  const made = roadmapPath(repo.root)
    ? undefined
    : await roadmap(desk, { agentsDir: input.agentsDir }, { ...options, specialists: [] });
  // It was handed over to another process, which would know nothing of the sprint.
  if (made?.status === "running")
    throw new UsageError(
      "There is no roadmap yet, and --detach goes on with one run only.",
      "Run `slipway roadmap` first.",
    );
  if (made && made.status !== "approved") return made;
  const map = findRoadmap(repo.root) as RoadmapFile;
  const source = sourceOf("sprint", "Sprint", map);
  const work = sprintWork(map.text, SPRINT_TITLE);
  const news = (state: RunState): Happening[] => {
    if (state.status === "approved") return [{ type: "work.added", work, source }];
    const isOutdated = state.tasks.size === 0 && !state.source.taken.includes(hashOf(map.text));
    return isOutdated ? [{ type: "work.added", work: { ...work, replaces: true }, source }] : [];
  };
  const opening: Happening[] = [{ type: "work.added", work }];
  const opened = await openKeyed(repo, { source, opening, news }, { ...input, judged: true });
  return desk.sit({ ...opened, choices: { ...opened.choices, roadmapUsd: made?.costUsd } }, options);
}

/** The yes is for the plan as its file has it now. */
export async function approve(repo: Repo, name?: string): Promise<Approval> {
  const { root } = repo;
  const waiting =
    name === undefined ? openRuns(root).find((run) => hasShownPlan(run) || briefIsWaiting(run)) : pickRun(root, name);
  if (!waiting) {
    const ofFile = `For ${SPRINT_FILE}, write \`approved: true\` in it, or run \`slipway sprint --auto-approve\`.`;
    const hint = isFile(join(root, SPRINT_FILE)) ? ofFile : "Make one with `slipway plan`.";
    throw new NothingToDo("No plan is waiting for approval.", hint);
  }
  const { run } = waiting.charter;
  const subject = briefIsWaiting(waiting) ? "brief" : "plan";
  if (await isLive(root, run)) return { run, subject, live: await steer(root, run, { kind: "approve" }) };
  return withJournal(root, run, (journal) => {
    const { state, dir } = journal;
    const approval = eventsFor(state, { kind: "approve" });
    const pause: Happening = { type: "run.paused", reasons: [`The ${subject} is approved.`], next: "slipway sprint" };
    journal.record(...planEdits({ state, dir, repo }), ...approval, pause);
    return { run, subject, live: false };
  });
}

export async function sprint(desk: Desk, input: SprintInput, options: SittingOptions): Promise<Outcome> {
  const { repo } = desk;
  const { run, retry, agentsDir } = input;
  const instructions: Instruction[] = retry ? [{ kind: "retry" }] : [];
  const goOn = async ({ charter }: RunState): Promise<Outcome> =>
    desk.sit(await openAsItIs(repo.root, charter.run), { ...options, instructions });
  if (run !== undefined) return goOn(pickRun(repo.root, run));
  const file = join(repo.root, SPRINT_FILE);
  // The file's own run goes through `openRun`, which takes up what has been edited in it.
  const others = openRuns(repo.root).filter(({ source }) => source.key !== `file:${SPRINT_FILE}`);
  const planned = others.filter(({ charter, goal }) => charter.judged && !goal);
  const waiting =
    others.find((run) => hasShownPlan(run) || run.brief?.cleared) ??
    planned.find(({ status }) => status !== "approved" || !isFile(file));
  if (waiting) return goOn(waiting);
  if (!isFile(file))
    throw new NothingToDo(`No plan is waiting, and there is no ${SPRINT_FILE}.`, "Make one with `slipway plan`.");
  const opened = await openRun(repo, { spec: file, agentsDir });
  const wasUnread = opened.journal.state.tasks.size === 0;
  const outcome = await desk.sit(opened, { ...options, instructions });
  // Tasks that the file itself marks as failed were not there yet when the retry was ordered.
  const hasMarked = tasksWith(outcome.state, "failed").some(({ task }) => task.failed);
  return retry && wasUnread && hasMarked && outcome.status === "rejected" ? goOn(outcome.state) : outcome;
}

export async function ralph({ repo, sit }: Desk, input: RalphInput, options: SittingOptions): Promise<Outcome> {
  const map = findRoadmap(repo.root);
  if (!map) throw new NothingToDo("There is no roadmap, so there is no goal.", "Write one with `slipway roadmap`.");
  const { text, file, validate } = map;
  const set: Happening = { type: "goal.set", goal: { text, file, validate } };
  const note: Happening = { type: "note", text: `${file} has changed, and is the goal from now on.` };
  const opened = await openKeyed(
    repo,
    {
      source: sourceOf("goal", "Goal", map),
      opening: [set],
      news: ({ goal }) => (goal?.text === text ? [] : [note, set]),
    },
    { ...input, judged: true },
  );
  return sit(opened, { ...options, instructions: input.retry ? [{ kind: "retry" }] : [] });
}

export function hasShownPlan({ ended, intakes }: RunState): boolean {
  return !ended && intakes[0]?.shown === true;
}

function sourceOf(kind: string, lead: string, { title = "", text }: RoadmapFile): Source {
  const subject = title.replace(/^roadmap\W*/i, "");
  return { key: `roadmap:${kind}`, title: clip(subject ? `${lead}: ${subject}` : lead, 100), taken: [hashOf(text)] };
}
