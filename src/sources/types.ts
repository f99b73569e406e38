import type { Criterion, Section, Task } from "../core/work.ts";

export interface Problem {
  /** An error means that the file cannot be built from. */
  severity: "error" | "warning";
  message: string;
  line?: number;
}

/** A source file, read into the one model. It enters the route as late as it can. */
export interface Backlog {
  format: string;
  /** `specify`: only `sections` to expand. `plan`: `criteria` to group. `develop`: `tasks` as written. */
  entry: "specify" | "plan" | "develop";
  title?: string;
  /** What the file says beside its items: overview, stack, constraints. */
  context: string;
  sections: Section[];
  criteria: Criterion[];
  tasks: Task[];
  /** Top-level entries, and how many of them are ticked. */
  items: number;
  done: number;
  /** How many features the spec says that it has. */
  declaredFeatures?: number;
  /** From a plan's frontmatter. */
  approved?: boolean;
  budgetUsd?: number;
  maxAttempts?: number;
  /** Progress can be written back into it. */
  takesMarks?: boolean;
  problems: Problem[];
}

/** Progress to write back. Ids are those that reading the same file gave. */
export interface Marks {
  /** Tasks that are finished: landed, with every criterion passed. */
  tasks: string[];
  criteria: Array<{ id: string; passes: boolean; at: string; notes: string; reportPath?: string }>;
}
