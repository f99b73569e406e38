import type { BriefState } from "./brief.ts";
import type { Charter, Source } from "./charter.ts";
import type { Stage } from "./checkpoints.ts";
import type { ErrandState } from "./errands.ts";
import type { Event, EventOf, Verdict } from "./events.ts";
import type { Check, CheckSummary, Exception, Story } from "./evidence.ts";
import type { GoalState } from "./goal.ts";
import type { SentJob } from "./jobs.ts";
import type { Choices, Limits } from "./limits.ts";
import type { Change, CriterionReport, Proof, Submission, TaskEvidence } from "./results.ts";
import type { Step } from "./steps.ts";
import type { Specialist, TakenFallback, Team } from "./team.ts";
import type { IssueLink } from "./tracker.ts";
import type { Quote } from "./usage.ts";
import type { Criterion, Finding, NewWork, Question, Size, Spec, Task } from "./work.ts";

export type TaskStatus =
  | "waiting"
  | "running"
  /** Its developer is done, and it waits to be merged. */
  | "submitted"
  /** Merged into the queue, and waiting for the checks. */
  | "queued"
  /** It waits for a reviewer to accept its exceptions. */
  | "excepted"
  | "parked"
  | "failed"
  | "landed"
  | "imported"
  | "skipped";

export interface TaskState {
  task: Task;
  status: TaskStatus;
  order: number;
  /** The length of the longest chain of tasks that waits for it, itself included. */
  chain: number;
  /** With a tracker, urgency counts for more than the chain. */
  byUrgency?: boolean;
  /** Dependencies that are not done. */
  unmet: number;
  dependents: string[];
  attempts: number;
  conflicts: number;
  /** Files in conflict that it is mending. */
  conflictPaths: string[];
  /** The last diagnostic, and how many times running it came. */
  fingerprint?: string;
  repeats: number;
  /** What its next session must be told. */
  feedback?: string;
  /** A person's answers and notes. */
  told: string[];
  toldUnread: boolean;
  /** Why it is parked or failed. */
  reason?: string;
  session?: string;
  submission?: Submission;
  exceptions: Exception[];
  accepted: Exception[];
  evidence?: TaskEvidence;
  /** Its place in `history`. */
  landing?: number;
  /** For a fix task. */
  findings: string[];
  costUsd: number;
  unpricedTokens: number;
}

export interface CriterionState {
  criterion: Criterion;
  tasks: string[];
  /** A test that went from red to green for it. */
  proof?: Proof;
  report?: CriterionReport;
  reportedAt?: number;
  /** Times running that QA gave no usable answer. */
  misses: number;
}

export interface FindingState {
  id: string;
  /** `engine` for what the checks found at the tip. */
  role: string;
  finding: Finding;
  /** `noted` does not block. `fixed` waits for its reviewer's second look. */
  status: "open" | "fixing" | "fixed" | "closed" | "noted";
  rounds: number;
  fixTask?: string;
  criterion?: string;
  stories?: string[];
}

export interface Landing extends Change {
  by: "task" | "person" | "engine";
  task?: string;
  /** Running totals of what needs review, up to and with this landing. */
  totalLines: number;
  totalChanges: number;
}

export interface Cursor {
  /** Landings before this one have been reviewed. */
  at: number;
  /** Reviews that finished beyond a gap: from → to. */
  ahead: Map<number, number>;
}

export interface Intake extends NewWork {
  spec?: Spec;
  /** Set while the spec must be written again. */
  specFeedback?: string;
  /** A person has edited its criteria. */
  edited?: boolean;
  specReviews: number;
  specFindings?: Finding[];
  questions: Question[];
  answers: Array<{ question: string; answer: string }>;
  expanded: Map<number, Criterion[]>;
  design?: string;
  /** The planner made the tasks, so they can be critiqued. */
  drafted: boolean;
  planFeedback?: string;
  earlierTasks?: Task[];
  critique?: Finding[];
  judgement?: { ready: boolean; feedback: string };
  judgements: number;
  shown: boolean;
}

export interface RunningStep {
  step: Step;
  /** Counts the steps of the whole run. */
  number: number;
  since: number;
  activity?: string;
  /** In a fleet: who has it. Null while it waits for one. */
  worker?: string | null;
}

export interface Spend {
  usd: number;
  /** Since work was last added. */
  sprintUsd: number;
  byRole: Map<string, number>;
  /** By key, until the step ends with a result: a session that is cut goes on counting. */
  byStep: Map<string, number>;
  tokens: number;
  unpricedTokens: number;
}

export interface RunState {
  charter: Charter;
  source: Source;
  status: "running" | "paused" | Verdict;
  reasons: string[];
  /** What to type to go on from a pause. */
  next?: string;
  /** `done` is for a run of errands, which has nothing to close. */
  ended?: "closed" | "discarded" | "done";
  startedAt: number;
  updatedAt: number;
  /** Time at work as of `updatedAt`, which leaves the pauses out. */
  workedMs: number;
  /** Steps that ran to their end. */
  timeByKind: Map<Step["kind"], { steps: number; ms: number }>;
  limits: Limits;
  choices: Choices;
  quote?: Quote;
  unsandboxed: boolean;
  size: Size;
  context: string;
  spec: { requirements: string[]; edgeCases: string[]; risks: string[] };
  /** As in `tracker.seen`. */
  links: Map<string, IssueLink>;
  handled: Set<string>;
  planHash?: string;
  specHash?: string;
  /** As spec.md last had it. */
  specInFile?: Spec;
  /** The pause that a sitting for errands alone has broken into, and goes back to. */
  pausedFor?: { reason: string; next: string };
  intakes: Intake[];
  /** It has taken in work from beyond its own source. */
  grown: boolean;
  errands: Map<string, ErrandState>;
  openErrands: Set<string>;
  brief?: BriefState;
  team: Team;
  /** Those that have joined the gate. One that is called `once` leaves it at the next approval. */
  specialists: Map<Specialist, { once: boolean }>;
  fallbacks: TakenFallback[];
  /** Of this sitting. */
  stages: { count: number; last?: Stage };
  goal?: GoalState;

  tasks: Map<string, TaskState>;
  criteria: Map<string, CriterionState>;
  findings: Map<string, FindingState>;
  /** Indexes, so that a decision costs the same with 10 tasks or 10,000. `ready` is sorted, best last. */
  ready: TaskState[];
  byStatus: Record<TaskStatus, Set<string>>;
  foundations: string[];
  unsettled: Set<string>;
  /** Criteria that go back to QA though their code has been reviewed. */
  recheck: Set<string>;

  baseline?: CheckSummary[];
  checks: Check[];
  summaries: CheckSummary[];
  stories: Map<string, Story>;
  staleStories: Set<string>;
  tip: string;
  /** The last commit that passed the checks. It trails the tip only after a person's commit. */
  green: string;
  tipIsRed: boolean;
  history: Landing[];
  queue: Array<Change & { task: string }>;
  /** The first so many queued tasks hold a culprit. */
  suspects: number;
  /** How many more tasks must land before work builds on commits that are still being checked. */
  probation: number;
  recentConflicts: number;
  sensitive: boolean;
  cursors: Map<string, Cursor>;
  /** Reviews of queued commits, which count only if those very commits land. */
  earlyReviews: Array<EventOf<"review.finished">>;
  sealed: boolean;

  running: Map<string, RunningStep>;
  /** Steps that are with a fleet, by key. */
  jobs: Map<string, SentJob>;
  /** Sessions of steps that were cut short, by key. */
  sessions: Map<string, { id: string; step: Step }>;
  failures: Map<string, { count: number; reason: string; passing: boolean }>;
  /** Questions that the person left for later, in this sitting. */
  left: Set<string>;
  held?: string;
  throttle?: { at: number; until: number; lanes: number; reason: string };
  stepsStarted: number;
  lastAgentStart: number;
  developerSessions: number;
  spend: Spend;
}

/** Each changes the state that the fold is building, and nothing else. */
export type Handlers = { [Type in Event["type"]]?: (state: RunState, event: EventOf<Type>) => void };

export function branchOf(run: string): string {
  return `slipway/${run}`;
}
