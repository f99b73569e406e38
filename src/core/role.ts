export interface Role {
  name: string;
  description: string;
  output: "spec" | "plan" | "judgement" | "work" | "qa" | "review" | "advice" | "roadmap" | "evaluation" | "entry";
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
