import { resolve } from "node:path";
import type { Instruction } from "../core/instructions.ts";
import { type Closing, type Outcome, outcomeOf } from "../core/outcome.ts";
import type { CloseOptions } from "../engine/close.ts";
import { type Desk, deskAt, type OrchestratorOptions, type SittingOptions } from "../engine/desk.ts";
import { type Discarded, discardRun } from "../engine/discard.ts";
import { type ErrandsInput, openErrands } from "../engine/keyed-run.ts";
import { openRun } from "../engine/open-run.ts";
import { openAsItIs } from "../engine/opening.ts";
import { openProject } from "../engine/project.ts";
import { steer, stopRun } from "../engine/steer.ts";
import { criterionIn, type FeatureReport, featureReporter } from "../report/feature.ts";
import { loadReport, type Report } from "../report/report.ts";
import { pickRun, projectRoot } from "../store/runs.ts";
import { withJournal } from "../store/with-journal.ts";
import { openRepo, type Repo } from "../workspace/git/repo.ts";
import { asItStands } from "../workspace/standing.ts";
import { type BriefInput, openBrief, readNotes } from "./brief.ts";
import { type Advice, type Consultation, consult } from "./consult.ts";
import * as goals from "./goals.ts";
import type { QaOutcome } from "./qa/conclude.ts";
import type { QaInput } from "./qa/open.ts";
import type { RoadmapInput } from "./roadmap.ts";

export type { OrchestratorOptions, SittingOptions };

export interface RunChoice {
  /** By default, the latest open run. */
  run?: string;
}

/** Every operation on a project's runs. The command line and the dashboard call nothing else to change one. */
export class Orchestrator {
  readonly #options: OrchestratorOptions;

  constructor(options: OrchestratorOptions) {
    this.#options = { ...options, root: resolve(options.root) };
  }

  /** Begins a run, or goes on with the open one that has this source. */
  async build(input: string | goals.BuildOrRoadmap, options: SittingOptions = {}): Promise<Outcome> {
    const desk = await this.#desk(openProject);
    if (typeof input !== "string" && goals.meansRoadmap(desk.repo.root, input))
      return goals.fromRoadmap(desk, input, options);
    const source = typeof input === "string" ? { request: input } : input;
    return desk.sit(await openRun(desk.repo, source, this.#options), options);
  }

  /** Verifies the project at HEAD. Marks and new stories wait on the run's branch for `close`. */
  async qa(input: QaInput = {}, options: SittingOptions = {}): Promise<QaOutcome> {
    const [{ openQaRun }, { concludeQa }] = await Promise.all([import("./qa/open.ts"), import("./qa/conclude.ts")]);
    const { repo, config, sit } = await this.#desk();
    const { state } = await sit(await openQaRun(repo, config, input), options);
    return concludeQa(repo, state);
  }

  /** Advisory sessions, in a run of their own. For an open run, use the instruction `errands`. */
  async errands(input: ErrandsInput, options: SittingOptions = {}): Promise<Outcome> {
    const { repo, sit } = await this.#desk();
    return sit(await openErrands(repo, input), options);
  }

  /** Writes `.slipway/roadmap.md`, or with a `topic` a research note. */
  async roadmap(input: RoadmapInput = {}, options: SittingOptions = {}): Promise<Outcome> {
    return goals.roadmap(await this.#desk(), input, options);
  }

  /** Pauses at the shown plan, whatever `yes` says. */
  async plan(input: goals.PlanInput = {}, options: SittingOptions = {}): Promise<Outcome> {
    return goals.plan(await this.#desk(), input, options);
  }

  async approve({ run }: RunChoice = {}): Promise<goals.Approval> {
    return goals.approve(await openRepo(this.#options.root), run);
  }

  /** Builds the waiting plan, or else `.dev/sprint.md`. */
  async sprint(input: goals.SprintInput = {}, options: SittingOptions = {}): Promise<Outcome> {
    return goals.sprint(await this.#desk(), input, options);
  }

  /** Runs sprints until the roadmap's goal is met. */
  async ralph(input: goals.RalphInput = {}, options: SittingOptions = {}): Promise<Outcome> {
    return goals.ralph(await this.#desk(), input, options);
  }

  /** Makes a brief of raw notes, and pauses for approval unless `yes` is given. The run then starts from the brief. */
  async brief({ files, ...input }: BriefInput, options: SittingOptions = {}): Promise<Outcome> {
    const notes = readNotes(this.#options.root, files);
    const { repo, sit } = await this.#desk(openProject);
    return sit(await openBrief(repo, notes, input), { ...options, yes: options.yes ?? false });
  }

  /** In an open run, the advice joins the dossier. */
  async consult(input: Consultation, options: Pick<SittingOptions, "signal"> & RunChoice = {}): Promise<Advice> {
    return consult(await this.#desk(), input, options);
  }

  report(choice: RunChoice = {}): Promise<Report> {
    return loadReport(this.#root, choice);
  }

  async featureReport(featureId: string | number, { run }: RunChoice = {}): Promise<FeatureReport> {
    const report = await loadReport(this.#root, { run, featureId });
    return featureReporter(report)(criterionIn(report, featureId));
  }

  async resume({
    run,
    ...options
  }: SittingOptions & RunChoice & { instructions?: Instruction[] } = {}): Promise<Outcome> {
    const { sit } = await this.#desk();
    return sit(await openAsItIs(this.#root, this.#nameOf({ run })), options);
  }

  /** Gives a finished, rejected or paused run more instructions, and goes on with it. */
  revise(text: string, options: SittingOptions & RunChoice = {}): Promise<Outcome> {
    return this.resume({ ...options, instructions: [{ kind: "revise", text }] });
  }

  /** True when a process is at work on the run and will act on it. Otherwise it waits for `resume`. */
  steer(instruction: Instruction, { run }: RunChoice = {}): Promise<boolean> {
    return steer(this.#root, this.#nameOf({ run }), instruction);
  }

  stop({ run }: RunChoice = {}): Promise<boolean> {
    return stopRun(this.#root, this.#nameOf({ run }));
  }

  async status({ run }: RunChoice = {}): Promise<Outcome> {
    return outcomeOf(await asItStands(this.#root, pickRun(this.#root, run, { orEnded: true })));
  }

  async close(options: CloseOptions & RunChoice = {}): Promise<Closing> {
    const [{ repo, config }, { closeRun }] = await Promise.all([this.#desk(), import("../engine/close.ts")]);
    return withJournal(this.#root, this.#nameOf(options), (journal) => closeRun(repo, config, journal, options));
  }

  async discard(options: RunChoice = {}): Promise<Discarded> {
    const repo = await openRepo(this.#options.root);
    return withJournal(this.#root, this.#nameOf(options), (journal) => discardRun(repo, journal));
  }

  get #root(): string {
    return projectRoot(this.#options.root);
  }

  async #desk(open: (root: string) => Promise<Repo> = openRepo): Promise<Desk> {
    return deskAt(await open(this.#options.root), this.#options);
  }

  #nameOf({ run }: RunChoice): string {
    return pickRun(this.#root, run).charter.run;
  }
}
