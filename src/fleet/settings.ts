// Which settings a worker takes from its coordinator. Whatever can hold a key or widen the sandbox stays its own.
import { merge, toOverrides } from "../store/config/layer.ts";
import { restrict } from "../store/config/restrict.ts";
import type { Config } from "../store/config/types.ts";

const OF_THE_RUN = [
  "provider",
  "roleProviders",
  "model",
  "models",
  "strongerModel",
  "sessionBudgetUsd",
  "maxTurns",
  "timeoutMinutes",
  "stallSeconds",
  "checkTimeoutSeconds",
  "waive",
  "setup",
] as const;

export interface SharedSettings extends Pick<Config, (typeof OF_THE_RUN)[number] | "prices" | "commands"> {
  app: Omit<Config["app"], "browser">;
  denyRead: string[];
  hideFromAgents: string[];
}

export function sharedSettings(config: Config): SharedSettings {
  const { prices, commands, sandbox } = config;
  const { browser: _, ...app } = config.app;
  return {
    ...ofTheRun(config),
    prices,
    commands,
    app,
    denyRead: sandbox.denyRead,
    hideFromAgents: sandbox.hideFromAgents,
  };
}

/** A coordinator has the standing of a project's file: it can tighten the worker's limits, and never loosen them. */
export function workerConfig(root: string, own: Config, shared: SharedSettings): Config {
  const asked = {
    commands: shared.commands,
    sandbox: { deny_read: shared.denyRead, hide_from_agents: shared.hideFromAgents },
  };
  const bounds = { root, userConfig: "", allowedCommands: own.commands.allow };
  const limits = toOverrides(restrict({ settings: asked, where: () => "" }, bounds, () => {}));
  return {
    ...merge(own, { ...limits, prices: shared.prices }),
    ...ofTheRun(shared),
    app: { ...shared.app, browser: own.app.browser },
  };
}

function ofTheRun(from: Config | SharedSettings): Pick<Config, (typeof OF_THE_RUN)[number]> {
  return Object.fromEntries(OF_THE_RUN.map((name) => [name, from[name]])) as ReturnType<typeof ofTheRun>;
}
