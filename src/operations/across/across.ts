// One operation in many projects, side by side, under one limit on sessions and one on spending.
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import pLimit from "p-limit";
import type { Provider } from "../../agents/provider.ts";
import { routerFor } from "../../agents/routing.ts";
import { messageOf, NothingToDo } from "../../core/errors.ts";
import type { Event } from "../../core/events.ts";
import type { RunState } from "../../core/state.ts";
import { dollars } from "../../core/text.ts";
import { totalTokens } from "../../core/usage.ts";
import { Halt } from "../../engine/executor.ts";
import { loadConfig } from "../../store/config/load.ts";
import type { ConfigOverrides } from "../../store/config/types.ts";
import { anySignal } from "../../workspace/signals.ts";
import { Orchestrator, type OrchestratorOptions } from "../orchestrator.ts";
import { candidatesOf, type Refusal, type Selection } from "./projects.ts";

/** The first project starts alone: it fills the prompt cache, and does not wait on the others' start-up. */
const HEAD_START_MS = 5000;

export interface AcrossOptions extends Selection, Pick<OrchestratorOptions, "provider" | "envFile"> {
  /** Agent sessions at once, and dollars, for all projects together. By default, those of one run. */
  lanes?: number;
  budgetUsd?: number;
  /** Laid over each project's own config. */
  overrides?: ConfigOverrides;
  signal?: AbortSignal;
  onStart?(scope: { projects: number; lanes: number; budgetUsd: number }): void;
  onEvent?(project: string, event: Event, state: RunState): void;
}

export interface Visit {
  root: string;
  orchestrator: Orchestrator;
  /** For the sitting. It aborts at the shared cap. */
  signal: AbortSignal;
}

/** With none of `result`, `skipped` and `error`, the work was stopped before it started. */
export interface Visited<Result> extends Refusal {
  name: string;
  root: string;
  result?: Result;
  costUsd: number;
  /** Of models with no known price, which `costUsd` leaves out. */
  unpricedTokens: number;
}

export interface Across<Result> {
  projects: Array<Visited<Result>>;
  costUsd: number;
  budgetUsd: number;
  /** Which shared cap stopped the work, if one did. */
  capped?: string;
}

export async function acrossProjects<Result>(
  options: AcrossOptions,
  work: (visit: Visit) => Promise<Result>,
): Promise<Across<Result>> {
  const candidates = await candidatesOf(options);
  const projects = candidates.map(({ name, root }): Visited<Result> => ({ name, root, costUsd: 0, unpricedTokens: 0 }));
  const defaults = loadConfig(resolve(options.scan ?? "."));
  const { lanes = defaults.lanes, budgetUsd = defaults.budgetUsd, envFile, overrides } = options;
  const [sessions, cap, begun] = [pLimit(lanes), new AbortController(), new AbortController()];
  const signal = anySignal(cap.signal, options.signal);
  let [costUsd, unpricedTokens] = [0, 0];
  const halt = (limit: string): void => cap.abort(new Halt(`The shared cap of ${limit} was reached.`));

  const visit = async (project: Visited<Result>): Promise<Result> => {
    const { root, name } = project;
    const config = loadConfig(root, { overrides });
    // A lane that only waits for a session still costs a checkout and an install.
    config.lanes = Math.min(config.lanes, lanes, Math.max(2, Math.ceil(lanes / projects.length)));
    const own = options.provider ?? routerFor(config, { root, envFile });
    const provider: Provider = {
      account: own.account?.bind(own),
      run: (request) =>
        sessions(() => {
          request.signal.throwIfAborted();
          return own.run(request);
        }),
    };
    const onEvent = (event: Event, state: RunState): void => {
      options.onEvent?.(name, event, state);
      if (event.type !== "spent") return;
      begun.abort();
      project.costUsd += event.usage.costUsd;
      costUsd += event.usage.costUsd;
      if (costUsd >= budgetUsd) halt(dollars(budgetUsd));
      if (!event.usage.unpriced) return;
      project.unpricedTokens += totalTokens(event.usage);
      unpricedTokens += totalTokens(event.usage);
      if (unpricedTokens >= defaults.unpricedTokens) halt(`${defaults.unpricedTokens} unpriced tokens`);
    };
    return work({ root, signal, orchestrator: new Orchestrator({ root, config, provider, envFile, onEvent }) });
  };

  const queue = candidates.entries();
  const takeTurns = async (): Promise<void> => {
    for (const [index, { refusal }] of queue) {
      const project = Object.assign(projects[index] as Visited<Result>, await refusal());
      if (project.skipped || project.error || signal.aborted) continue;
      try {
        project.result = await visit(project);
      } catch (error) {
        if (error instanceof NothingToDo) project.skipped = error.message;
        else project.error = messageOf(error);
      }
      begun.abort();
    }
    begun.abort();
  };
  options.onStart?.({ projects: projects.length, lanes, budgetUsd });
  const headStart = setTimeout(HEAD_START_MS, undefined, { signal: begun.signal }).catch(() => {});
  await Promise.all([
    takeTurns(),
    ...Array.from({ length: Math.min(lanes, projects.length) - 1 }, () => headStart.then(takeTurns)),
  ]);
  return { projects, costUsd, budgetUsd, capped: cap.signal.reason?.message };
}
