// Other tools' files, read where they lie. What Slipway cannot use in them is a warning, never an error.
import { UsageError } from "../../core/errors.ts";
import { isTable } from "../../core/json.ts";
import { readSettingsFile, type SettingPath, type SettingsFile, type Table } from "./file.ts";
import type { Layer, Warn } from "./layer.ts";
import { unknownSetting } from "./nearest.ts";
import { problemsIn } from "./problems.ts";
import { ownRoleName } from "./role-names.ts";
import { type Settings, settingsSchema } from "./schema.ts";

/** Their name, and ours. `null` is a setting that is known, and means nothing here. */
type Names = Record<string, keyof Settings | null>;

const AUTOPILOT: Names = {
  max_budget_usd: "sprint_budget_usd",
  max_task_attempts: "max_attempts",
  max_sprints: "max_sprints",
};

const AI_TEAM: Names = {
  maxIterations: "max_rounds",
  checks: "checks",
  checkTimeoutSec: "check_timeout_seconds",
  model: "model",
  models: "models",
  budgetUsd: "budget_usd",
  maxBudgetUsdPerAgent: "session_budget_usd",
  maxTurnsPerAgent: "max_turns",
  $schema: null,
  version: null,
  mode: null,
  git: null,
  permissions: null,
};

export function readForeign(path: string, warn: Warn): SettingsFile | undefined {
  try {
    return readSettingsFile(path);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    warn(`${error.message} The file is ignored.`);
    return undefined;
  }
}

export function readAutopilot(path: string, warn: Warn): Layer | undefined {
  const file = readForeign(path, warn);
  if (!file) return undefined;
  const { autopilot, ...topLevel } = file.data;
  const settings = {
    ...translate({ data: topLevel, where: file.where }, AUTOPILOT, warn),
    ...(isTable(autopilot) && translate(within(file, "autopilot", autopilot), AUTOPILOT, warn)),
  };
  return { settings, where: file.where };
}

export function readAiTeam(path: string, warn: Warn): Layer | undefined {
  const file = readForeign(path, warn);
  if (!file) return undefined;
  const { models, ...settings } = translate(file, AI_TEAM, warn);
  const renamed = Object.entries(models ?? {}).map(([role, model]) => [ownRoleName(role), model]);
  return { settings: { ...settings, models: Object.fromEntries(renamed) }, where: file.where };
}

function within(file: SettingsFile, key: string, data: Table): SettingsFile {
  return { data, where: (path: SettingPath) => file.where([key, ...path]) };
}

function translate(file: SettingsFile, names: Names, warn: Warn): Settings {
  const settings: Table = {};
  for (const [theirs, value] of Object.entries(file.data)) {
    if (!Object.hasOwn(names, theirs)) {
      warn(`${file.where([theirs])}: ${unknownSetting(theirs, Object.keys(names))} It is ignored.`);
      continue;
    }
    const ours = names[theirs];
    if (!ours || value === null || value === "") continue;
    const [problem] = problemsIn({ [ours]: value }, settingsSchema);
    if (!problem) settings[ours] = value;
    else {
      const where = file.where([theirs, ...problem.path.slice(1)]);
      warn(`${where}: ${problem.message.replace(ours, theirs)} "${theirs}" is ignored.`);
    }
  }
  return settingsSchema.parse(settings);
}
