// Which sessions are likely to come next, so that a provider can get ready for them.
import type { SessionKind } from "../agents/provider.ts";
import { draftOf, firstTaskCount } from "../core/draft.ts";
import { requiredReviewers } from "../core/review.ts";
import { intakeSteps } from "../core/route.ts";
import type { Intake, RunState } from "../core/state.ts";
import { roleOf, type Step } from "../core/steps.ts";
import type { Config } from "../store/config/types.ts";
import { drivesApp, sessionKind } from "./session.ts";

/** Each waits in a process of its own. More developers start at once when a plan begins than later. */
const FIRST_DEVELOPERS = 4;
const NEXT_DEVELOPERS = 2;

export function expectedSessions(state: RunState, config: Config): SessionKind[] {
  // A manifest has its own say in hosts and models.
  if (state.charter.verifies || state.team.manifest || state.limits.only) return [];
  const [intake] = state.intakes;
  const stateAt = ({ kind }: Step): RunState =>
    intake && kind === "develop" ? { ...state, context: draftOf(state, intake).context } : state;
  return (intake ? firstSteps(state, intake) : nextSteps(state))
    .filter((step) => !drivesApp(state, step))
    .map((step) => sessionKind(stateAt(step), config, step));
}

function firstSteps(state: RunState, intake: Intake): Step[] {
  if (state.baseline) return [];
  const steps = intakeSteps(state, intake);
  if (steps.some(roleOf)) return steps.slice(0, 1);
  if (!intake.approved && state.limits.answers !== "defaults") return [];
  return developers(state, Math.min(firstTaskCount(state), FIRST_DEVELOPERS));
}

function nextSteps(state: RunState): Step[] {
  const { running, waiting } = state.byStatus;
  if (running.size === 0) return [];
  return waiting.size > 0 ? developers(state, Math.min(waiting.size, NEXT_DEVELOPERS)) : lastReviews(state);
}

function developers({ tip, limits }: RunState, count: number): Step[] {
  return Array(Math.min(count, limits.lanes)).fill({ kind: "develop", task: "", role: "developer", base: tip });
}

/** QA's turns go by its number of criteria: those that no review has taken yet. */
function lastReviews(state: RunState): Step[] {
  const { tip, history, running } = state;
  const taken = new Set([...running.values()].flatMap(({ step }) => (step.kind === "review" ? step.criteria : [])));
  const criteria = [...state.criteria].flatMap(([id, { criterion, report }]) =>
    report || criterion.imported || taken.has(id) ? [] : id,
  );
  const range = { from: history.length, to: history.length, base: tip, commit: tip };
  return requiredReviewers(state).map((role) => ({ kind: "review", role, ...range, criteria, findings: [] }));
}
