// What is to be built, whichever source it came from.
import type { FollowUpKind, Specialist } from "./team.ts";

export const SIZES = ["micro", "small", "medium", "large"] as const;
export type Size = (typeof SIZES)[number];

export type ProjectKind = "web" | "cli" | "library";

export interface Criterion {
  id: string;
  text: string;
  /** How a person would test it. */
  steps?: string[];
  /** 1 is the most urgent. */
  priority?: number;
  category?: string;
  /** Ids of criteria that must be built first. */
  depends?: string[];
  /** Ticked before the run, so it is not built again. */
  imported?: boolean;
  timeoutMinutes?: number;
}

/** `refactor`, `test` and `docs` need no failing test. `foundation` is reviewed before anything builds on it. */
export const PLANNED_KINDS = ["feature", "refactor", "test", "docs", "foundation"] as const;
export type TaskKind = (typeof PLANNED_KINDS)[number] | "fix";

export interface Task {
  id: string;
  detail: string;
  depends: string[];
  /** Ids of criteria. */
  covers: string[];
  kind?: TaskKind;
  /** Files and folders that it is expected to touch. */
  paths?: string[];
  /** The specialist whose correction it is. It may touch only its `paths`. */
  owner?: Specialist;
  /** 1 is the most urgent. */
  priority?: number;
  timeoutMinutes?: number;
  /** Ticked before the run, so it is not built again. */
  imported?: boolean;
  /** Attempts that another tool used on it, and whether that tool gave up. */
  attempts?: number;
  failed?: boolean;
}

export interface Plan {
  /** What every task's developer should know. */
  context: string;
  criteria: Criterion[];
  tasks: Task[];
}

/** A piece of a prose spec, which the product role turns into criteria. */
export interface Section {
  title: string;
  text: string;
}

export interface Question {
  question: string;
  default: string;
}

export type Severity = "critical" | "high" | "medium" | "low";

export interface Finding {
  severity: Severity;
  title: string;
  detail: string;
  file?: string;
  line?: number;
  /** The name of the check that found it, when no reviewer did. */
  check?: string;
  cause?: Cause;
  /** Set for a follow-up item, which blocks at any severity. */
  kind?: FollowUpKind;
  /** The exact files of its fix, when they are few enough for a specialist. */
  allowedPaths?: string[];
}

/** The commit at which something that had passed began to fail. */
export interface Cause {
  commit: string;
  author: string;
  subject: string;
}

/** Undefined when none has a priority. */
export function mostUrgent(items: Array<{ priority?: number }>): number | undefined {
  const priorities = items.flatMap(({ priority }) => priority ?? []);
  return priorities.length > 0 ? Math.min(...priorities) : undefined;
}

/** Work on its way to a plan. It enters as late as what it holds allows. */
export interface NewWork extends Plan {
  request?: string;
  /** The request only says how to choose the work, so those who build and review it are not given it. */
  chooses?: boolean;
  sections: Section[];
  /** How many criteria to make of the sections. */
  features?: number;
  approved?: boolean;
  /** It takes the place of every task that has not landed. */
  replaces?: boolean;
  /** It comes of a person's edit, so its spec is reviewed at any size. */
  edited?: boolean;
}

/** With nothing in it but what is given. */
export function newWork(given: Partial<NewWork> = {}): NewWork {
  return { context: "", sections: [], criteria: [], tasks: [], ...given };
}

export interface Spec {
  size: Size;
  criteria: Criterion[];
  questions: Question[];
  requirements?: string[];
  edgeCases?: string[];
  risks?: string[];
  kind?: Task["kind"];
}
