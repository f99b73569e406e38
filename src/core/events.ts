import type { Errand } from "./errands.ts";
import type { Check, CheckSummary, Exception, Story } from "./evidence.ts";
import type { Evaluation, Goal, Validation, Yardstick } from "./goal.ts";
import type { Change, CriterionReport, ReportedFinding, Submission, TaskEvidence } from "./results.ts";
import type { Role } from "./role.ts";
import type { ReviewRange, Step } from "./steps.ts";
import type { Specialist, TakenFallback, Team } from "./team.ts";
import type { IssueLink, TrackerSource } from "./tracker.ts";
import type { Quote, Usage } from "./usage.ts";
import type { Criterion, Finding, Plan, ProjectKind, Question, Section, Size, Task } from "./work.ts";

export const JOURNAL_VERSION = 1;

export interface Source {
  /** What the run is known by: the request's text, or the file's path. */
  key: string;
  title: string;
  /** Hashes of the files that have been taken in. */
  taken: string[];
  tracker?: TrackerSource;
  /** The file that receives progress marks: relative to the root when it is inside it. */
  backlog?: {
    path: string;
    /** `branch`: marked on the run branch. `checkout`: untracked, so marked at `close`. */
    lives: "branch" | "checkout";
    /** A `feature_list.json` that grows with the run's criteria. */
    generated?: boolean;
    /** Ids that this run may have written there, and that its spec no longer has. */
    dropped?: string[];
  };
}

/** Fixed when the run starts. */
export interface Charter {
  run: string;
  source: Source;
  base: string;
  /** The person's branch, which `close` moves. Absent on a detached HEAD. */
  target?: string;
  /** The repository held no code. */
  fresh: boolean;
  projectKind: ProjectKind;
  roles: Record<string, Role>;
  guidance: string;
  /** Set by the person, so never raised. */
  size?: Size;
  full?: boolean;
  /** Set for a run that builds nothing, and only verifies the project as it stands. */
  verifies?: Verification;
  /** It holds nothing but errands, so it has no baseline or branch, and ends by itself. */
  errandsOnly?: boolean;
  /** Its plans go through planner, critic and judge, whatever their size. */
  judged?: boolean;
}

export interface Verification {
  /** No model is called, and only what passed before can fail it. */
  regression: boolean;
  /** By criterion: the kept story, the test, or the steps of a story not yet merged, that proved it before. */
  known: Array<{ criterion: string; stories: string[]; test?: string; steps?: Story["steps"] }>;
}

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

/** Work on its way to a plan. It enters as late as what it holds allows. */
export interface NewWork extends Plan {
  request?: string;
  sections: Section[];
  /** How many criteria to make of the sections. */
  features?: number;
  approved?: boolean;
  /** It takes the place of every task that has not landed. */
  replaces?: boolean;
  /** It comes of a person's edit, so its spec is reviewed at any size. */
  edited?: boolean;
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

export type Verdict = "approved" | "rejected" | "failed";

export type Happening =
  | { type: "run.started"; version: number; charter: Charter }
  | { type: "sitting.started"; limits: Limits; choices: Choices }
  | { type: "run.paused"; reasons: string[]; next: string; interrupted?: boolean }
  | { type: "run.finished"; status: Verdict; reasons: string[] }
  | { type: "run.closed"; commit: string; partial: boolean }
  | { type: "run.discarded" }
  | { type: "note"; text: string }
  | { type: "step.started"; step: Step }
  /** `cut`: it was stopped before it had a result, so its session can go on later. */
  | { type: "step.ended"; key: string; cut?: boolean }
  /** `passing`: the fault of the API or the machine, so a later sitting tries again, with the same session. */
  | { type: "step.failed"; key: string; reason: string; passing: boolean }
  /** Nothing more can start until a person has mended this. */
  | { type: "run.held"; reason: string }
  | { type: "job.sent"; key: string; id: string }
  /** A worker's report, whose happenings follow. `taken` is set for a worker's first. */
  | { type: "job.heard"; key: string; place: number; taken?: { worker: string; attempt: number; sandbox: boolean } }
  /** It ended with no result. */
  | { type: "job.dropped"; key: string }
  | { type: "session.opened"; key: string; id: string }
  /** `links` are by issue. `handled` names comments and CI failures that have been passed on or posted. */
  | { type: "tracker.seen"; links?: Record<string, IssueLink>; handled?: string[] }
  /** A task that is left with no criterion is skipped. */
  | { type: "criteria.amended"; changed: Criterion[]; dropped: string[] }
  | { type: "activity"; key: string; text: string }
  | { type: "spent"; key: string; role: string; task?: string; usage: Usage }
  | { type: "cost.quoted"; quote: Quote; budgetUsd: number; estimateUsd: [number, number] }
  | { type: "cap.raised"; budgetUsd: number }
  | { type: "throttled"; until: number; reason: string }
  | { type: "baseline.taken"; checks: Check[]; summaries: CheckSummary[]; stories: Story[] }
  | { type: "checks.added"; checks: Check[] }
  | { type: "work.added"; work: NewWork; source?: Source }
  | { type: "errands.added"; errands: Errand[] }
  | { type: "errand.done"; id: string; answer: unknown; text: string }
  | { type: "goal.set"; goal: Goal }
  | { type: "goal.proposed"; commands: string[] }
  | { type: "goal.fixed"; yardstick: Yardstick }
  | { type: "goal.validated"; validation: Validation }
  | { type: "goal.evaluated"; evaluation: Evaluation }
  | { type: "goal.investigated"; tasks: string[] }
  | { type: "sprint.begun" }
  | { type: "team.set"; team: Team }
  | { type: "specialist.called"; name: Specialist }
  | ({ type: "fallback.taken" } & TakenFallback)
  /** With no feedback, it is approved. */
  | { type: "brief.answered"; feedback?: string }
  /** `hash` is that of its file. */
  | { type: "spec.written"; spec: Spec; hash?: string }
  /** With no spec, the edit came too late to be taken up. */
  | { type: "spec.edited"; spec?: Spec; hash: string }
  | { type: "section.expanded"; section: number; of: number; criteria: Criterion[] }
  | { type: "questions.answered"; answers: string[] }
  | { type: "spec.reviewed"; findings: Finding[] }
  | { type: "design.written"; advice: string }
  | { type: "plan.drafted"; tasks: Task[]; context?: string }
  | { type: "plan.critiqued"; findings: Finding[] }
  | { type: "plan.judged"; ready: boolean; feedback: string }
  | { type: "plan.shown"; hash: string }
  | { type: "plan.edited"; plan: Plan; approved: boolean; hash: string }
  | { type: "plan.refused"; feedback: string }
  /** A person has said yes. `plan.approved` follows, once edits are taken up. */
  | { type: "plan.cleared" }
  | { type: "plan.approved"; hash?: string }
  | { type: "task.submitted"; task: string; submission: Submission }
  | { type: "task.parked"; task: string; question: string }
  | { type: "task.told"; task: string; text: string }
  | { type: "task.returned"; task: string; report: string; fingerprint: string; summaries?: CheckSummary[] }
  | { type: "task.excepted"; task: string; exceptions: Exception[] }
  | { type: "exceptions.accepted"; task: string }
  | { type: "task.skipped"; task: string }
  | { type: "retry.ordered"; task?: string }
  | { type: "person.left"; key: string }
  | {
      type: "queue.merged";
      onto: string;
      entries: Array<Change & { task: string }>;
      conflicts: Array<{ task: string; paths: string[] }>;
    }
  | { type: "batch.split"; tasks: string[] }
  | {
      type: "batch.landed";
      commit: string;
      tasks: string[];
      summaries: CheckSummary[];
      evidence: Record<string, TaskEvidence>;
      staleStories: string[];
    }
  | { type: "branch.moved"; change: Change; rewritten: boolean }
  | { type: "tip.failed"; commit: string; report: string; stories?: string[] }
  | ({
      type: "review.finished";
      /** Those that QA was asked for, whether or not it answered. */
      criteria: CriterionReport[];
      /** Ids of the findings whose fixes it was shown. */
      lookedAt: string[];
      findings: ReportedFinding[];
      lessons: string[];
    } & ReviewRange)
  | { type: "fix.assigned"; task: Task; findings: string[] }
  | { type: "proofs.lapsed"; criteria: Array<{ id: string; evidence: string }> }
  /** Every story passed at `tip`. `commit` is the engine's own child of it, with marks and stories. */
  | { type: "run.sealed"; tip: string; commit: string; stories?: CheckSummary };

/** `at` is in epoch milliseconds. */
export type Event = Happening & { at: number };

export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;
