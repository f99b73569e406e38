import type { Check, CheckSummary, Exception, Story } from "../../core/evidence.ts";
import type { TaskEvidence } from "../../core/results.ts";
import type { TaskKind } from "../../core/work.ts";
import type { Config } from "../../store/config/types.ts";
import type { Repo } from "../../workspace/git/repo.ts";
import type { WithCheckout } from "../../workspace/types.ts";

/** What the evidence rules work with. */
export interface Bench {
  repo: Repo;
  withCheckout: WithCheckout;
  config: Config;
  /** Results by tree and check, kept across restarts. */
  cacheDir: string;
  screenshotDir: string;
  signal?: AbortSignal;
}

export interface Baseline {
  summaries: CheckSummary[];
  /** Ids of stories that fail already. */
  redStories: string[];
  /** Why the run must stop before it spends anything. */
  problems: string[];
}

/** One commit of the merge queue, with what its developer declared. */
export interface Entry {
  task: string;
  /** A descendant of the previous entry's commit, or of the batch's base. */
  commit: string;
  /** `person` and `engine` entries are held only to "nothing new is red". */
  kind: TaskKind | "person" | "engine";
  depends: string[];
  covers: string[];
  testChanges: { test: string; reason: string }[];
  noRedReason?: string;
  proofs: { criterion: string; test: string }[];
  accepted: Exception[];
}

export interface Batch {
  /** The last green commit. */
  base: string;
  entries: Entry[];
  checks: Check[];
  stories: Story[];
  /** Replay every story, not only those that the change may affect. */
  allStories?: boolean;
}

export type { TaskEvidence };

export type Judgement =
  | {
      verdict: "green";
      summaries: CheckSummary[];
      /** Those given, and any that the batch added. */
      checks: Check[];
      tasks: Record<string, TaskEvidence>;
      /** Ids of stories that accepted exceptions drop. */
      staleStories: string[];
    }
  | {
      verdict: "red";
      summaries: CheckSummary[];
      /** Absent when the batch has to be split to find it. */
      culprit?: string;
      /** The correction packet. */
      report: string;
      /** The same for the same diagnostic. */
      fingerprint: string;
    }
  | { verdict: "exceptions"; culprit: string; exceptions: Exception[] }
  | { verdict: "unverified"; cause: string };

export interface CommandProof {
  result: "proved" | "passes-anyway" | "fails";
  /** What it printed after the change, bounded. */
  output: string;
}
