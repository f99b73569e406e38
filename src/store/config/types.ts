import type { Check } from "../../core/evidence.ts";
import type { Specialist } from "../../core/team.ts";

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** Only the user's own config and flags can widen these. */
export interface SandboxConfig {
  enabled: boolean;
  /** Beside the package registries. */
  allowHosts: string[];
  /** Ports on this machine's loopback, such as a local database. */
  allowPorts: number[];
  allowRead: string[];
  allowWrite: string[];
  denyRead: string[];
  hideFromAgents: string[];
  /** Names of variables to pass through from the user's environment. */
  passEnv: string[];
}

export interface CommandsConfig {
  /** Command prefixes, such as `terraform apply`, refused beside the built-in ones. */
  deny: string[];
  /** When set, only these command prefixes run. */
  allow?: string[];
}

export interface AppConfig {
  /** Detected when unset. */
  start?: string;
  /** For an app that ignores `PORT`. */
  port?: number;
  readyPath: string;
  readySeconds: number;
  /** The path of Chrome or Chromium; found when unset. */
  browser?: string;
}

export interface ProviderSettings {
  agent: string;
  baseUrl?: string;
  /** The variable that holds the key. */
  keyEnv?: string;
  model?: string;
  /** The providers to try, in order, when this one is throttled or cannot be paid. */
  fallback?: string[];
  /** For an `acp` agent: how to start it, and the API that it speaks. */
  command?: string[];
  env?: Record<string, string>;
  api?: "responses" | "chat" | "gemini";
}

export interface Config {
  provider: string;
  /** By role. */
  roleProviders: Record<string, string>;
  /** Only from the user's own config. */
  providers: Record<string, ProviderSettings>;
  model?: string;
  /** By role. */
  models: Record<string, string>;
  /** For a task that failed twice in the same way. */
  strongerModel?: string;
  lanes: number;
  budgetUsd: number;
  sprintBudgetUsd?: number;
  taskBudgetUsd?: number;
  /** For each role that sets no cap of its own. */
  roleBudgetUsd?: number;
  /** For one agent session. */
  sessionBudgetUsd?: number;
  /** The run's cap on tokens of models that have no price. */
  unpricedTokens: number;
  prices: Record<string, Price>;
  maxRounds: number;
  maxAttempts: number;
  maxTurns?: number;
  maxSprints: number;
  /** `step` pauses at each checkpoint. */
  mode: "auto" | "step";
  /** Those that may be called for. */
  specialists: Specialist[];
  /** For one agent session. */
  timeoutMinutes: number;
  stallSeconds: number;
  checkTimeoutSeconds: number;
  /** Detected when unset. */
  checks?: Check[];
  /** Names of checks that a person excused, because they cannot run here. */
  waive: string[];
  /** Detected when unset. */
  setup?: string[];
  /** Ignored files that lanes need, as paths or globs. They are never committed. */
  copy: string[];
  /** Set for every sandboxed command. */
  env: Record<string, string>;
  review: { batchTasks: number; batchLines: number; sensitivePaths: string[] };
  app: AppConfig;
  sandbox: SandboxConfig;
  commands: CommandsConfig;
  /** Only from the user's own config. */
  notify: { desktop: boolean; webhook?: string; command?: string };
  /** Only from the user's own config: MCP servers in Claude Code's format, given to developers and QA. */
  mcpServers: Record<string, Record<string, unknown>>;
  /** Settings that were ignored, and why. */
  warnings: string[];
}

/** What one file, or the flags, say. A setting that is undefined stays as it was. */
export type ConfigOverrides = {
  [Key in keyof Config]?: Key extends "review" | "app" | "sandbox" | "commands" | "notify"
    ? Partial<Config[Key]>
    : Config[Key];
};
