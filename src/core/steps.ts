import type { Specialist } from "./team.ts";

/** A step is plain data, and is safe to perform again. */
export type Step =
  | { kind: "baseline" }
  | { kind: "errand"; id: string; role: string }
  | { kind: "ask-brief" }
  | { kind: "take-brief" }
  | { kind: "specify" }
  | { kind: "expand"; section: number }
  | { kind: "ask" }
  | { kind: "review-spec" }
  | { kind: "design" }
  | { kind: "plan" }
  | { kind: "critique" }
  | { kind: "judge" }
  | { kind: "show-plan" }
  /** Asks the person. */
  | { kind: "approve" }
  /** Makes an approved plan the run's own. */
  | { kind: "adopt" }
  | { kind: "develop"; task: string; role: "developer" | "fixer" | Specialist; base: string }
  | { kind: "ask-task"; task: string }
  | { kind: "merge"; onto: string; tasks: string[] }
  /** The first tasks of the merge queue, which end at `commit`. With none, a person's commit at the tip. */
  | { kind: "check"; commit: string; tasks: string[] }
  | { kind: "accept"; task: string }
  | ({ kind: "review"; criteria: string[]; findings: string[] } & ReviewRange)
  /** The goal loop. `propose` is for validate commands, and `sprint` adds the next piece of work. */
  | { kind: "propose" }
  | { kind: "fix-goal" }
  | { kind: "sprint" }
  | { kind: "validate"; commit: string }
  | { kind: "evaluate"; commit: string }
  | { kind: "investigate" }
  | { kind: "assign" }
  | { kind: "seal" };

export type StepOf<Kind extends Step["kind"]> = Extract<Step, { kind: Kind }>;

/** `from` and `to` count landings on the run branch; `base` and `commit` are the hashes at those two points. */
export interface ReviewRange {
  role: string;
  from: number;
  to: number;
  base: string;
  commit: string;
}

/** Two steps with one key never run together. */
export function keyOf(step: Step): string {
  if (step.kind === "errand") return `errand:${step.id}`;
  if (step.kind === "expand") return `expand:${step.section}`;
  if (step.kind === "review") return `review:${step.role}:${step.from}`;
  return "task" in step ? `${step.kind}:${step.task}` : step.kind;
}

const ROLES: Partial<Record<Step["kind"], string>> = {
  specify: "product",
  expand: "product",
  "review-spec": "spec-reviewer",
  design: "architect",
  plan: "planner",
  critique: "critic",
  judge: "judge",
  accept: "reviewer",
  propose: "roadmap",
  evaluate: "evaluator",
};

/** Undefined for a step that calls no model. */
export function roleOf(step: Step): string | undefined {
  return "role" in step ? step.role : ROLES[step.kind];
}

export function taskOf(step: Step): string | undefined {
  return "task" in step ? step.task : undefined;
}
