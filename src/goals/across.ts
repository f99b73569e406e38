// One operation in many projects, side by side, under one limit on sessions and one on spending.
import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, join, relative, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import pLimit from "p-limit";
import { ClaudeCodeProvider } from "../agents/claude/provider.ts";
import type { Provider } from "../agents/provider.ts";
import { messageOf, NothingToDo, UsageError } from "../core/errors.ts";
import type { Event } from "../core/events.ts";
import type { RunState } from "../core/state.ts";
import { Orchestrator, type OrchestratorOptions } from "../engine/orchestrator.ts";
import { findProjects } from "../engine/scan.ts";
import { loadConfig } from "../store/config/load.ts";
import type { ConfigOverrides } from "../store/config/types.ts";
import { projectRoot } from "../store/runs.ts";
import { accountNames, ownerOf } from "./owner.ts";

const OWNERS_AT_ONCE = 8;
/** The first project starts alone: it fills the prompt cache, and does not wait on the others' start-up. */
const HEAD_START_MS = 2000;

export interface AcrossOptions extends Pick<OrchestratorOptions, "provider" | "envFile"> {
  /** Every repository under this folder. */
  scan?: string;
  /** Named projects, which are taken whoever owns them. */
  paths?: string[];
  /** Take other people's repositories too. */
  all?: boolean;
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
export interface Visited<Result> {
  name: string;
  root: string;
  result?: Result;
  skipped?: string;
  error?: string;
  /** It was skipped as someone else's. */
  foreign?: boolean;
  costUsd: number;
}

export interface Across<Result> {
  projects: Array<Visited<Result>>;
  costUsd: number;
  budgetUsd: number;
  /** The shared cap stopped the work. */
  capped: boolean;
}

export async function acrossProjects<Result>(
  options: AcrossOptions,
  work: (visit: Visit) => Promise<Result>,
): Promise<Across<Result>> {
  const projects = await projectsOf<Result>(options);
  const due = projects.filter(({ skipped, error }) => !skipped && !error);
  const defaults = loadConfig(resolve(options.scan ?? "."));
  const { lanes = defaults.lanes, budgetUsd = defaults.budgetUsd, envFile, overrides } = options;
  const [sessions, visits, cap, begun] = [pLimit(lanes), pLimit(lanes), new AbortController(), new AbortController()];
  const signal = AbortSignal.any([cap.signal, ...(options.signal ? [options.signal] : [])]);
  let costUsd = 0;

  const visit = async (project: Visited<Result>): Promise<Result> => {
    const { root, name } = project;
    const config = loadConfig(root, { overrides });
    // A lane that only waits for a session still costs a checkout and an install.
    config.lanes = Math.min(config.lanes, lanes, Math.max(2, Math.ceil(lanes / due.length)));
    const { prices, mcpServers } = config;
    const own = options.provider ?? new ClaudeCodeProvider({ root, envFile, prices, mcpServers });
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
      if (costUsd >= budgetUsd) cap.abort();
    };
    return work({ root, signal, orchestrator: new Orchestrator({ root, config, provider, envFile, onEvent }) });
  };

  options.onStart?.({ projects: due.length, lanes, budgetUsd });
  const headStart = setTimeout(HEAD_START_MS, undefined, { signal: begun.signal }).catch(() => {});
  const attempt = async (project: Visited<Result>, index: number): Promise<void> => {
    if (index > 0) await headStart;
    try {
      if (!signal.aborted) project.result = await visit(project);
    } catch (error) {
      if (error instanceof NothingToDo) project.skipped = error.message;
      else project.error = messageOf(error);
    }
    begun.abort();
  };
  await Promise.all(due.map((project, index) => visits(attempt, project, index)));
  begun.abort();
  return { projects, costUsd, budgetUsd, capped: cap.signal.aborted };
}

async function projectsOf<Result>({ scan, paths = [], all }: AcrossOptions): Promise<Array<Visited<Result>>> {
  const named = new Set(paths.map((path) => (existsSync(path) ? projectRoot(path) : resolve(path))));
  const found = scan === undefined ? [] : findProjects(scan);
  if (named.size + found.length === 0)
    throw new UsageError(`There is no git repository under ${resolve(scan ?? ".")}.`);
  const from = scan === undefined ? undefined : await realpath(scan);
  const accounts = from && !all ? await accountNames(from) : [];
  const check = async (root: string): Promise<Pick<Visited<Result>, "skipped" | "error" | "foreign">> => {
    if (!existsSync(join(root, ".git"))) return { error: `${root} is not a git repository.` };
    const owner = await ownerOf(root);
    if (all || named.has(root) || !owner || accounts.includes(owner.toLowerCase())) return {};
    const unknown = accounts.length === 0 ? " If that is you: git config --global slipway.user NAME" : "";
    return { skipped: `It belongs to ${owner}.${unknown}`, foreign: true };
  };
  const checks = pLimit(OWNERS_AT_ONCE);
  return Promise.all(
    [...new Set([...found, ...named])].map(async (root) => ({
      name: (from && !named.has(root) && relative(from, root)) || basename(root),
      root,
      costUsd: 0,
      ...(await checks(check, root).catch((error) => ({ error: messageOf(error) }))),
    })),
  );
}
