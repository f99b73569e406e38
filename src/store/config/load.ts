import { join } from "node:path";
import { configHome } from "../home.ts";
import { readClaudeSettings } from "./claude.ts";
import { defaultConfig } from "./defaults.ts";
import { readAiTeam, readAutopilot } from "./foreign.ts";
import { merge, toOverrides, type Warn } from "./layer.ts";
import { readOwn, userConfigPath } from "./own.ts";
import { restrict } from "./restrict.ts";
import type { Config, ConfigOverrides } from "./types.ts";

export interface LoadOptions {
  /** Says where the user's own config is. */
  env?: NodeJS.ProcessEnv;
  /** Flags, which win over every file. */
  overrides?: ConfigOverrides;
}

/** Defaults, then the user's files, then the project's, then the overrides. */
export function loadConfig(root: string, { env = process.env, overrides = {} }: LoadOptions = {}): Config {
  const warnings: string[] = [];
  const warn: Warn = (message) => warnings.push(message);
  const userConfig = userConfigPath(env);
  const userLayers = [readAutopilot(join(configHome(env), "autopilot", "config.toml"), warn), readOwn(userConfig)];
  const projectLayers = [
    readClaudeSettings(join(root, ".claude", "settings.json"), warn),
    readAutopilot(join(root, "autopilot.toml"), warn),
    readAiTeam(join(root, ".ai-team", "config.json"), warn),
    readOwn(join(root, ".slipway", "config.toml")),
  ];

  let config = defaultConfig();
  for (const layer of userLayers) {
    if (layer) config = merge(config, toOverrides(layer.settings));
  }
  const bounds = { root, userConfig, allowedCommands: config.commands.allow };
  for (const layer of projectLayers) {
    if (layer) config = merge(config, toOverrides(restrict(layer, bounds, warn)));
  }
  return { ...merge(config, overrides), warnings };
}
