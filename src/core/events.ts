import type { Charter, Source } from "./charter.ts";
import type { Errand } from "./errands.ts";
import type { Check, CheckSummary, Exception, Story } from "./evidence.ts";
import type { Evaluation, Goal, Validation, Yardstick } from "./goal.ts";
import type { Choices, Limits } from "./limits.ts";
import type { Change, CriterionReport, ReportedFinding, Submission, TaskEvidence } from "./results.ts";
import type { ReviewRange, Step } from "./steps.ts";
import type { Specialist, TakenFallback, Team } from "./team.ts";
import type { IssueLink } from "./tracker.ts";
import type { Quote, Usage } from "./usage.ts";
import type { Criterion, Finding, NewWork, Plan, Spec, Task } from "./work.ts";

export const JOURNAL_VERSION = 1;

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
