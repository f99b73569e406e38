export interface Role {
  name: string;
  description: string;
  output:
    | "spec"
    | "plan"
    | "judgement"
    | "work"
    | "qa"
    | "review"
    | "inspection"
    | "advice"
    | "roadmap"
    | "evaluation"
    | "entry";
  prompt: string;
  /** The runtime's own tools. Only a role whose output is `work` can have Edit or Write. */
  tools: string[];
  provider?: string;
  model?: string;
  maxTurns?: number;
  /** For all of this role's sessions in a run. */
  maxBudgetUsd?: number;
  /** A project's own reviewer, which the gate requires beside the built-in ones. */
  joinsGate?: boolean;
}

/** It runs the product in a throwaway checkout. */
export function triesProduct(output: Role["output"]): boolean {
  return output === "qa" || output === "inspection";
}
