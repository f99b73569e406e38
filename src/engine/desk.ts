// A project with its config, provider and listeners: all that an operation needs to hold a sitting.
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import type { Provider } from "../agents/provider.ts";
import { routerFor } from "../agents/routing.ts";
import { requireOpen } from "../core/ended.ts";
import type { Instruction } from "../core/instructions.ts";
import type { Choices, Limits } from "../core/limits.ts";
import { type Outcome, outcomeOf } from "../core/outcome.ts";
import type { Person } from "../core/person.ts";
import { notifyOn } from "../notify/notifier.ts";
import { noteKeyFile } from "../sources/trackers/key-file.ts";
import { loadConfig } from "../store/config/load.ts";
import type { Config } from "../store/config/types.ts";
import type { Journal, Listener } from "../store/journal.ts";
import type { Pace } from "../team/muster.ts";
import { branchRef } from "../workspace/git/ref-names.ts";
import type { Repo } from "../workspace/git/repo.ts";
import type { OpenedRun } from "./begin-run.ts";
import { mergeChoices } from "./limits.ts";
import { sit } from "./sitting.ts";

export interface OrchestratorOptions {
  /** The project's folder. `build` makes it, and its repository, if there is none. */
  root: string;
  /** By default, `loadConfig(root)`. */
  config?: Config;
  /** For every role. By default, each runs on the one that config names. */
  provider?: Provider;
  /** A file of keys for the default provider and for Linear. Agents cannot read it. */
  envFile?: string;
  /** Answers questions and approves plans. */
  person?: Person;
  /** Told of every event, as it is recorded. */
  onEvent?: Listener;
}

export interface SittingOptions extends Omit<Choices, "roadmapUsd">, Pace, Pick<Limits, "only"> {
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

export interface Desk {
  repo: Repo;
  config: Config;
  /** Closes the journal, however it ends. */
  sit(opened: OpenedRun, options: SittingOptions & { instructions?: Instruction[] }): Promise<Outcome>;
}

export function deskAt(repo: Repo, given: OrchestratorOptions): Desk {
  const { config = loadConfig(repo.root), provider, person, envFile, onEvent } = given;
  return {
    repo,
    config,
    async sit({ journal, news, choices }, options) {
      const { yes, maxSessions, only, auto, step, specialists = [], manual, signal, ...rest } = options;
      const { instructions = [], ...flags } = rest;
      const calls = specialists.map((name): Instruction => ({ kind: "specialist", name, manual }));
      if (onEvent) journal.listen(onEvent);
      const notifier = notifyOn(journal, config.notify, repo.root);
      try {
        requireOpen(journal.state);
        noteKeyFile(journal, envFile);
        await sit({
          repo,
          config,
          provider: provider ?? routerFor(config, { root: repo.root, envFile }),
          person,
          secrets: envFile ? [resolve(envFile)] : [],
          journal,
          news,
          instructions: [...instructions, ...calls],
          choices: mergeChoices(choices, flags),
          answers: (yes ?? !person) ? "defaults" : person ? "person" : "nobody",
          maxSessions,
          only,
          auto,
          step,
          signal,
        });
        return outcomeOf(journal.state);
      } catch (error) {
        notifier.fail(error);
        await forgetIfUnbegun(repo, journal);
        throw error;
      } finally {
        await notifier.flush();
        await journal.close();
      }
    },
  };
}

/** A run that could not take its baseline holds nothing, and the next try should start from the mended HEAD. */
async function forgetIfUnbegun(repo: Repo, { state, dir }: Journal): Promise<void> {
  if (state.spend.tokens > 0 || state.spend.usd > 0 || state.errands.size > state.openErrands.size) return;
  if (state.baseline || state.ended || state.tasks.size > 0 || state.tip !== state.charter.base) return;
  await repo.deleteRefs(branchRef(state.charter.run));
  rmSync(dir, { recursive: true, force: true });
}
