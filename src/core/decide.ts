import { briefIsWaiting, briefSteps } from "./brief.ts";
import { capOn, developerLanes, type Obstacle, throttleAt } from "./caps.ts";
import { atCheckpoint } from "./checkpoints.ts";
import { errandSteps } from "./errands.ts";
import type { Happening } from "./events.ts";
import { ENGINE, fixesToAssign, unsettledFindings } from "./findings.ts";
import { gate, workReasons } from "./gate.ts";
import { nextForGoal } from "./goal-steps.ts";
import { unique } from "./lists.ts";
import { stillStands } from "./review.ts";
import { reviewSteps } from "./review-schedule.ts";
import { bringsNothing, intakeSteps } from "./route.ts";
import { checkStep, developSteps, mergeStep } from "./schedule.ts";
import { agentsRunning } from "./sitting.ts";
import { spentCycles } from "./specialists.ts";
import type { RunState } from "./state.ts";
import { keyOf, roleOf, type Step } from "./steps.ts";
import { beyondSitting } from "./stops.ts";
import { count } from "./text.ts";
import { waitsForPerson } from "./waiting.ts";

export interface Decision {
  start: Step[];
  /** Keys of running steps to stop. */
  halt: string[];
  /** Decide again at this time, even if nothing has happened. */
  wakeAt?: number;
  /** Nothing runs, and nothing can. */
  end?: Extract<Happening, { type: "run.paused" | "run.finished" }>;
}

export function decide(state: RunState, now: number): Decision {
  const obstacles: Obstacle[] = [];
  const allowed = (step: Step): boolean => {
    const key = keyOf(step);
    if (state.running.has(key)) return false;
    const failure = lastingFailure(state, key);
    if (failure && !state.failures.get(key)?.passing) return false;
    const obstacle = failure
      ? { reason: failure, next: "slipway resume" }
      : (beyondSitting(state, step) ?? atCheckpoint(state, step) ?? capOn(state, step) ?? waitsForPerson(state, step));
    if (obstacle) obstacles.push(obstacle);
    return !obstacle;
  };
  const halt = [...state.running].filter(([, { step }]) => mustStop(state, step)).map(([key]) => key);
  if (state.held) obstacles.push({ reason: state.held, next: "slipway resume" });
  const wanted = state.held ? [] : [...errandSteps(state).filter(allowed), ...wantedSteps(state, allowed, obstacles)];
  const { start, wakeAt } = pace(state, wanted, now);
  const isOver = wanted.length === 0 && state.running.size === 0;
  return { start, halt, wakeAt, end: isOver ? ending(state, obstacles) : undefined };
}

function wantedSteps(state: RunState, allowed: (step: Step) => boolean, obstacles: Obstacle[]): Step[] {
  const intake = state.intakes[0];
  if (state.brief) return briefSteps(state).filter(allowed);
  if (state.goal?.proposal) return [{ kind: "ask" } as const].filter(allowed);
  if (intake && bringsNothing(state, intake)) return [{ kind: "adopt" } as const].filter(allowed);
  if (
    !state.baseline &&
    (intake || state.goal || state.charter.verifies || state.ready.length > 0 || state.history.length > 0)
  ) {
    return [{ kind: "baseline" } as const].filter(allowed);
  }
  // The tip is about to change under it.
  if (state.running.has("seal")) return [];

  const planning = intake ? intakeSteps(state, intake).filter(allowed) : [];
  if (intake?.replaces) return planning;
  const building = buildSteps(state, allowed, obstacles);
  const isBusy = (step: Step): boolean => ["develop", "merge", "accept", "assign"].includes(step.kind);
  const idle = !building.some(isBusy) && ![...state.running.values()].some(({ step }) => isBusy(step));
  const steps = [...planning, ...building, ...reviewSteps(state, idle).filter(allowed)];
  if (steps.length > 0 || state.running.size > 0) return steps;
  if (canSeal(state)) return [{ kind: "seal" } as const].filter(allowed);
  const next = state.goal && obstacles.length === 0 && nextForGoal(state, state.goal, workReasons(state).length === 0);
  if (next && "reason" in next) obstacles.push(next);
  return next && "kind" in next ? [next].filter(allowed) : [];
}

function buildSteps(state: RunState, allowed: (step: Step) => boolean, obstacles: Obstacle[]): Step[] {
  const { byStatus, limits } = state;
  const sessionsLeft = (limits.maxSessions ?? Number.POSITIVE_INFINITY) - state.developerSessions;
  if (sessionsLeft <= 0 && state.ready.length > 0) {
    const reason = `It has used the ${count(state.developerSessions, "developer session")} that it was given.`;
    obstacles.push({ reason, next: "slipway resume" });
  }
  const free = Math.min(developerLanes(state) - byStatus.running.size, sessionsLeft);
  const others: Array<Step | undefined> = [
    state.running.has("check") ? undefined : checkStep(state),
    state.running.has("merge") ? undefined : mergeStep(state),
    fixesToAssign(state).length > 0 ? { kind: "assign" } : undefined,
    ...[...byStatus.excepted].map((task): Step => ({ kind: "accept", task })),
    ...[...byStatus.parked].map((task): Step => ({ kind: "ask-task", task })),
  ];
  const steps = others.filter((step) => step !== undefined).filter(allowed);
  return free > 0 ? [...steps, ...developSteps(state, free, allowed)] : steps;
}

/** Holds agent steps to the number of lanes, and to what a throttling API will take. */
function pace(state: RunState, wanted: Step[], now: number): Pick<Decision, "start" | "wakeAt"> {
  const throttle = throttleAt(state, now);
  let agents = agentsRunning(state);
  let advisers = agents - state.byStatus.running.size;
  let notBefore = throttle?.notBefore ?? now;
  let wakeAt: number | undefined;
  const start = wanted.filter((step) => {
    if (!roleOf(step)) return true;
    if (step.kind !== "develop" && advisers >= state.limits.lanes) return false;
    if (throttle && (now < notBefore || agents >= throttle.agents)) {
      wakeAt = Math.max(notBefore, now + 1000);
      return false;
    }
    agents += 1;
    if (step.kind !== "develop") advisers += 1;
    if (throttle) notBefore = now + 1;
    return true;
  });
  return { start, wakeAt };
}

function mustStop(state: RunState, step: Step): boolean {
  const intake = state.intakes[0];
  if (step.kind === "ask") return !intake?.questions.length || state.held !== undefined;
  if (step.kind === "ask-brief") return !briefIsWaiting(state);
  if (step.kind === "approve") return !intake?.shown || Boolean(intake.approved) || state.held !== undefined;
  if (step.kind === "ask-task") return !state.byStatus.parked.has(step.task) || state.held !== undefined;
  if (step.kind === "develop" && state.byStatus.skipped.has(step.task)) return true;
  if (step.kind === "review" && !stillStands(state, step)) return true;
  return capOn(state, step) !== undefined;
}

/** Set once a step has failed too often to be tried again. */
function lastingFailure(state: RunState, key: string): string | undefined {
  const failure = state.failures.get(key);
  if (!failure || failure.count < state.limits.maxAttempts) return undefined;
  return `The step ${key} failed ${count(failure.count, "time")}: ${failure.reason}`;
}

function canSeal(state: RunState): boolean {
  const isBroken = unsettledFindings(state).some(({ role }) => role === ENGINE);
  return !state.sealed && !isBroken && state.green === state.tip && state.queue.length === 0;
}

function ending(state: RunState, obstacles: Obstacle[]): Decision["end"] {
  obstacles.push(...spentCycles(state, unsettledFindings(state)));
  const [first] = obstacles;
  if (first) return { type: "run.paused", reasons: unique(obstacles.map(({ reason }) => reason)), next: first.next };
  const { approved, reasons } = gate(state);
  if (approved) return { type: "run.finished", status: "approved", reasons };
  const causes = [...state.failures.keys()].flatMap((key) => lastingFailure(state, key) ?? []);
  const status = state.intakes.length > 0 || state.brief || state.charter.errandsOnly ? "failed" : "rejected";
  return { type: "run.finished", status, reasons: [...causes, ...reasons] };
}
