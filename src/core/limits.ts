// What each sitting is given: its limits, and the flags that the run remembers.

export interface Limits {
  lanes: number;
  budgetUsd: number;
  sprintBudgetUsd?: number;
  taskBudgetUsd?: number;
  roleBudgetUsd?: number;
  unpricedTokens: number;
  maxRounds: number;
  maxAttempts: number;
  maxSprints?: number;
  /** Developer sessions in this sitting. */
  maxSessions?: number;
  /** This sitting stops once the errands are done, or once the plan is shown. */
  only?: "errands" | "plan";
  /** Stages that this sitting may take, and whether that is for `--step`. */
  maxStages?: number;
  stepwise?: boolean;
  batchTasks: number;
  batchLines: number;
  /** Who answers questions and approves plans: `--yes`, a person who is there, or nobody. */
  answers: "defaults" | "person" | "nobody";
  sandbox: boolean;
}

/** Flags that hold for the rest of the run. */
export interface Choices {
  provider?: string;
  /** The path of an `agent-execution-{slug}.json`. */
  manifest?: string;
  model?: string;
  lanes?: number;
  budgetUsd?: number;
  /** What the same command spent on a roadmap before the run began. It counts towards the cap. */
  roadmapUsd?: number;
  sprintBudgetUsd?: number;
  maxRounds?: number;
  maxAttempts?: number;
  maxSprints?: number;
  timeoutMinutes?: number;
  /** A fleet's Temporal address. False goes on without it. */
  temporal?: string | false;
  remote?: string;
  taskQueue?: string;
  workerTimeoutSeconds?: number;
}
