import { rmSync } from "node:fs";
import { resolve } from "node:path";
import type { Provider } from "../agents/provider.ts";
import { routerFor } from "../agents/routing.ts";
import { requireOpen } from "../core/ended.ts";
import type { Choices, Limits } from "../core/events.ts";
import type { Instruction } from "../core/instructions.ts";
import type { RunState } from "../core/state.ts";
import { type ErrandsInput, openErrands } from "../goals/open.ts";
import * as goals from "../goals/operations.ts";
import type { RoadmapInput } from "../goals/roadmap.ts";
import { notifyOn } from "../notify/notifier.ts";
import { concludeQa, type QaOutcome } from "../qa/conclude.ts";
import { openQaRun, type QaInput } from "../qa/open.ts";
import { criterionIn, type FeatureReport, featureReporter } from "../report/feature.ts";
import { loadReport, type Report } from "../report/report.ts";
import { branchRef } from "../steps/ref-names.ts";
import { loadConfig } from "../store/config/load.ts";
import type { Config } from "../store/config/types.ts";
import { Journal, type Listener } from "../store/journal.ts";
import { pickRun, projectRoot, runDir } from "../store/runs.ts";
import { type BriefInput, openBrief, readNotes } from "../team/brief.ts";
import { type Advice, type Consultation, consult } from "../team/consult.ts";
import type { Pace } from "../team/muster.ts";
import { openRepo, type Repo } from "../workspace/git/repo.ts";
import { type CloseOptions, type Closing, closeRun } from "./close.ts";
import { type Discarded, discardRun } from "./discard.ts";
import { mergeChoices } from "./limits.ts";
import { type OpenedRun, openRun } from "./open-run.ts";
import { type Outcome, summaryOf } from "./outcome.ts";
import type { Person } from "./person.ts";
import { openProject } from "./project.ts";
import { sit } from "./sitting.ts";
import { asItStands } from "./status.ts";
import { steer, stopRun } from "./steer.ts";

export interface OrchestratorOptions {
  /** The project's folder. `build` makes it, and its repository, if there is none. */
  root: string;
  /** By default, `loadConfig(root)`. */
  config?: Config;
  /** For every role. By default, each runs on the one that config names. */
  provider?: Provider;
  /** A file of keys for the default provider. Agents cannot read it. */
  envFile?: string;
  /** Answers questions and approves plans. */
  person?: Person;
  /** Told of every event, as it is recorded. */
  onEvent?: Listener;
}

export interface SittingOptions extends Choices, Pace, Pick<Limits, "only"> {
  /** Specialists to call. With `manual`, one that is not enabled runs once. */
  specialists?: string[];
  manual?: boolean;
  /** Take the default answers and approve the plan. True unless there is a `person`. It never closes. */
  yes?: boolean;
  /** Pause after this many developer sessions. */
  maxSessions?: number;
  /** Saves all work and pauses the run. */
  signal?: AbortSignal;
}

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
    const repo = await openProject(this.#options.root);
    if (typeof input !== "string" && goals.meansRoadmap(repo.root, input))
      return goals.fromRoadmap(await this.#desk(), input, options);
    const config = this.#config(repo);
    return this.#sit(
      repo,
      config,
      await openRun(repo, typeof input === "string" ? { request: input } : input, this.#options.person),
      options,
    );
  }

  /** Verifies the project at HEAD. Marks and new stories wait on the run's branch for `close`. */
  async qa(input: QaInput = {}, options: SittingOptions = {}): Promise<QaOutcome> {
    const repo = await openRepo(this.#options.root);
    const config = this.#config(repo);
    const { state } = await this.#sit(repo, config, await openQaRun(repo, config, input), options);
    return concludeQa(repo, state);
  }

  /** Advisory sessions, in a run of their own. For an open run, use the instruction `errands`. */
  async errands(input: ErrandsInput, options: SittingOptions = {}): Promise<Outcome> {
    const repo = await openRepo(this.#options.root);
    return this.#sit(repo, this.#config(repo), await openErrands(repo, input), options);
  }

  /** Writes `.slipway/roadmap.md`, or with a `topic` a research note. */
  async roadmap(input: RoadmapInput = {}, options: SittingOptions = {}): Promise<Outcome> {
    return goals.roadmap(await this.#desk(), input, options);
  }

  /** Pauses at the shown plan, whatever `yes` says. */
  async plan(input: goals.PlanInput = {}, options: SittingOptions = {}): Promise<Outcome> {
    return goals.plan(await this.#desk(), input, options);
  }

  async approve({ run }: RunChoice = {}): Promise<{ run: string; live: boolean }> {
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
    const repo = await openProject(this.#options.root);
    return this.#sit(repo, this.#config(repo), await openBrief(repo, notes, input), {
      ...options,
      yes: options.yes ?? false,
    });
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

  async resume(options: SittingOptions & RunChoice & { instructions?: Instruction[] } = {}): Promise<Outcome> {
    const repo = await openRepo(this.#options.root);
    const config = this.#config(repo);
    return this.#sit(repo, config, { journal: await this.#open(options), news: [], choices: {} }, options);
  }

  /** Gives a finished, rejected or paused run more instructions, and goes on with it. */
  revise(text: string, options: SittingOptions & RunChoice = {}): Promise<Outcome> {
    return this.resume({ ...options, instructions: [{ kind: "revise", text }] });
  }

  /** True when a process is at work on the run and will act on it. Otherwise it waits for `resume`. */
  steer(instruction: Instruction, { run }: RunChoice = {}): Promise<boolean> {
    return steer(this.#root, pickRun(this.#root, run).charter.run, instruction);
  }

  stop({ run }: RunChoice = {}): Promise<boolean> {
    return stopRun(this.#root, pickRun(this.#root, run).charter.run);
  }

  async status({ run }: RunChoice = {}): Promise<Outcome> {
    return outcomeOf(await asItStands(this.#root, pickRun(this.#root, run, { orEnded: true })));
  }

  async close(options: CloseOptions & RunChoice = {}): Promise<Closing> {
    const repo = await openRepo(this.#options.root);
    return this.#with(options, (journal) => closeRun(repo, this.#config(repo), journal, options));
  }

  async discard(options: RunChoice = {}): Promise<Discarded> {
    const repo = await openRepo(this.#options.root);
    return this.#with(options, (journal) => discardRun(repo, journal));
  }

  get #root(): string {
    return projectRoot(this.#options.root);
  }

  async #desk(): Promise<goals.Desk> {
    const repo = await openRepo(this.#options.root);
    const config = this.#config(repo);
    return { repo, sit: (opened, options) => this.#sit(repo, config, opened, options) };
  }

  #config(repo: Repo): Config {
    return this.#options.config ?? loadConfig(repo.root);
  }

  #open({ run }: RunChoice): Promise<Journal> {
    return Journal.open(runDir(this.#root, pickRun(this.#root, run).charter.run));
  }

  async #with<Result>(choice: RunChoice, use: (journal: Journal) => Promise<Result>): Promise<Result> {
    const journal = await this.#open(choice);
    try {
      return await use(journal);
    } finally {
      await journal.close();
    }
  }

  async #sit(
    repo: Repo,
    config: Config,
    { journal, news, choices }: OpenedRun,
    {
      yes,
      maxSessions,
      only,
      auto,
      step,
      specialists = [],
      manual,
      signal,
      instructions = [],
      run: _,
      ...flags
    }: SittingOptions & RunChoice & { instructions?: Instruction[] },
  ): Promise<Outcome> {
    const { person, envFile, onEvent } = this.#options;
    const { state } = journal;
    if (onEvent) journal.listen(onEvent);
    const notifier = notifyOn(journal, config.notify, repo.root);
    try {
      requireOpen(state);
      await sit({
        repo,
        config,
        provider: this.#options.provider ?? routerFor(config, { root: repo.root, envFile }),
        person,
        secrets: envFile ? [resolve(envFile)] : [],
        journal,
        news,
        instructions: [...instructions, ...specialists.map((name) => ({ kind: "specialist", name, manual }) as const)],
        choices: mergeChoices(choices, flags),
        answers: (yes ?? !person) ? "defaults" : person ? "person" : "nobody",
        maxSessions,
        only,
        auto,
        step,
        signal,
      });
      return outcomeOf(state);
    } catch (error) {
      notifier.fail(error);
      await forgetIfUnbegun(repo, journal);
      throw error;
    } finally {
      await notifier.flush();
      await journal.close();
    }
  }
}

function outcomeOf(state: RunState): Outcome {
  return { ...summaryOf(state), state };
}

/** A run that could not take its baseline holds nothing, and the next try should start from the mended HEAD. */
async function forgetIfUnbegun(repo: Repo, { state, dir }: Journal): Promise<void> {
  if (state.spend.tokens > 0 || state.spend.usd > 0 || state.errands.size > state.openErrands.size) return;
  if (state.baseline || state.ended || state.tasks.size > 0 || state.tip !== state.charter.base) return;
  await repo.deleteRefs(branchRef(state.charter.run));
  rmSync(dir, { recursive: true, force: true });
}
