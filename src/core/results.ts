// What developing, checking and reviewing a task come to.
import type { Exception, Story } from "./evidence.ts";
import type { Cause, Finding } from "./work.ts";

export interface Submission {
  base: string;
  work: string;
  files: string[];
  summary: string;
  testChanges: Array<{ test: string; reason: string }>;
  noRedReason?: string;
  proofs: Array<{ criterion: string; test: string }>;
}

/** One commit on the run branch, or on its way there. */
export interface Change {
  commit: string;
  /** Empty when there was nothing to change. */
  files: string[];
  lines: number;
  /** Sensitive paths, and manifests whose dependencies changed. */
  sensitive: string[];
  newDependencies: string[];
}

export interface TaskEvidence {
  /** Tests that failed without the change and pass with it. */
  redTests: string[];
  /** By criterion: what the engine ran for it. */
  proved: Record<string, string>;
  exceptions: Exception[];
  changedTests: string[];
  notes: string[];
}

export interface Proof {
  by: "test" | "story" | "command";
  /** The test's name, the story's id, or the command. */
  what: string;
  commit: string;
}

export interface CriterionReport {
  id: string;
  result: "pass" | "fail" | "unverified";
  evidence: string;
  proof?: Proof;
  story?: Story;
  screenshots?: string[];
  /** Console errors and failed requests seen in the replay. */
  notes?: string[];
  replayMs?: number;
  /** Set for a regression. */
  cause?: Cause;
}

export interface ReportedFinding extends Finding {
  repeats?: string;
  /** The specialist that QA calls for. */
  call?: string;
  /** It is about code that this reviewer had passed. */
  onPassedCode?: boolean;
}
