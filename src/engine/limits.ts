import type { Choices, Limits } from "../core/limits.ts";
import type { Config } from "../store/config/types.ts";

/** Later ones win. A cap for the run, given by hand, also lifts the one that a plan set for its sprint. */
export function mergeChoices(earlier: Choices, given: Choices): Choices {
  const defined = (choices: Choices): Choices =>
    Object.fromEntries(Object.entries(choices).filter(([, value]) => value !== undefined));
  const lifted = given.budgetUsd === undefined ? {} : { sprintBudgetUsd: undefined };
  return defined({ ...earlier, ...lifted, ...defined(given) });
}

/** `--model` is for every role, so it also wins over models that config gives by role. So does `--provider`. */
export function withChoices(config: Config, choices: Choices): Config {
  // The models in config are its own provider's, and mean nothing to another.
  const isOther = choices.provider !== undefined && choices.provider !== config.provider;
  return {
    ...config,
    ...(isOther && { model: undefined, strongerModel: undefined }),
    ...choices,
    models: choices.model || isOther ? {} : config.models,
    roleProviders: choices.provider ? {} : config.roleProviders,
  };
}

export function limitsOf(config: Config, sitting: Pick<Limits, "answers" | "maxSessions">): Limits {
  const { lanes, budgetUsd, sprintBudgetUsd, taskBudgetUsd, roleBudgetUsd, unpricedTokens, maxRounds, maxAttempts } =
    config;
  return {
    lanes,
    budgetUsd,
    sprintBudgetUsd,
    taskBudgetUsd,
    roleBudgetUsd,
    unpricedTokens,
    maxRounds,
    maxAttempts,
    maxSprints: config.maxSprints,
    batchTasks: config.review.batchTasks,
    batchLines: config.review.batchLines,
    sandbox: config.sandbox.enabled,
    ...sitting,
  };
}
