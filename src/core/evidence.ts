// What the engine itself observed about a commit.

export const CHECK_KINDS = ["lint", "types", "build", "unit", "e2e", "stories"] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

export interface Check {
  /** Unique in a run. */
  name: string;
  kind: CheckKind;
  command: string;
  /** Names the reader of its results: a known tool, `junit` or `tap`. Without one, only the exit code counts. */
  tool?: string;
  /** Where the command writes its JUnit XML or TAP, when not to standard output. */
  report?: string;
  /** Relative to the repository's root. */
  cwd?: string;
  timeoutSeconds?: number;
}

export function isTestCheck({ kind }: Pick<Check, "kind">): boolean {
  return kind === "unit" || kind === "e2e";
}

export function hasUnitTests(checks: Check[]): boolean {
  return checks.some(({ kind }) => kind === "unit");
}

export interface Diagnostic {
  message: string;
  /** Relative to the repository's root. */
  file?: string;
  line?: number;
  column?: number;
  rule?: string;
}

export interface TestResult {
  /** The full name, with its suites and without its file. */
  name: string;
  file?: string;
  status: "passed" | "failed" | "skipped";
  error?: Diagnostic;
  /** For a failed test: what runs it alone, from the repository's root. */
  command?: string;
}

export interface CheckResult {
  name: string;
  kind: CheckKind;
  /** `unverified`: the check could not give an answer, which is never a pass. */
  status: "passed" | "failed" | "unverified";
  /** Why it is unverified, with the way to mend it. */
  cause?: string;
  durationMs: number;
  toolVersion?: string;
  errors: Diagnostic[];
  /** Absent when the runner gives no result for each test. */
  tests?: TestResult[];
  /** The end of what it printed, bounded. */
  output: string;
}

/** A result small enough for the journal. */
export interface CheckSummary extends Omit<CheckResult, "tests" | "output"> {
  /** `errors` holds only the first few. */
  errorCount: number;
  counts?: { passed: number; failed: number; skipped: number };
  /** For the report: what was red before the run, flaky tests, weaker evidence that had to be used. */
  notes: string[];
}

/** A break of the ratchet or of red-then-green that a developer declared. A reviewer must accept it. */
export interface Exception {
  kind: "test" | "story" | "runner" | "no-red";
  /** The developer's name for what changed: a test, file, glob or story. It identifies the exception. */
  test: string;
  reason: string;
  /** What the engine found that it covers, bounded. */
  covers: string[];
}

export const STORY_ACTIONS = [
  "goto",
  "click",
  "fill",
  "select",
  "check",
  "press",
  "request",
  "run",
  "expectText",
  "expectNoText",
  "expectVisible",
  "expectHidden",
  "expectValue",
  "expectUrl",
  "expectStatus",
  "expectOutput",
] as const;

export interface StoryStep {
  action: (typeof STORY_ACTIONS)[number];
  target?: string;
  value?: string;
}

/** A criterion's steps as a script that the engine replays with no model. */
export interface Story {
  /** `<run>/<criterion>`. */
  id: string;
  criterion: string;
  title: string;
  /** The path of the backlog or spec that holds the criterion, if there is one. */
  source?: string;
  steps: StoryStep[];
  /** Files that were changed to build it. */
  paths: string[];
}

export interface StoryResult {
  id: string;
  status: "passed" | "failed" | "unverified";
  /** The failing step with what was expected and seen, or why it could not be replayed. */
  problem?: string;
  durationMs: number;
  /** Absolute paths, one for each step that had a page. */
  screenshots: string[];
  consoleErrors: string[];
  failedRequests: string[];
}
