// How much may run now: money, sessions and the API's patience.
import type { RunState } from "./state.ts";
import { roleOf, type Step, taskOf } from "./steps.ts";
import { dollars } from "./text.ts";

const LANE_RECOVERY_MS = 20_000;
const STAGGER_MS = 1_000;

export interface Obstacle {
  reason: string;
  /** What to type to go on. */
  next: string;
}

/** The cap, if any, that forbids this step to start or to go on. */
export function capOn(state: RunState, step: Step): Obstacle | undefined {
  const role = roleOf(step);
  if (!role) return undefined;
  const { limits, spend } = state;
  const { roadmapUsd = 0 } = state.choices;
  const usd = spend.usd + roadmapUsd;
  if (usd >= limits.budgetUsd) {
    return {
      reason: `The run has spent ${dollars(usd)}${roadmapUsd > 0 ? " with its roadmap" : ""}, and its cap is ${dollars(limits.budgetUsd)}.`,
      next: `slipway resume --budget ${Math.ceil(usd * 2)}`,
    };
  }
  if (spend.unpricedTokens > 0 && spend.unpricedTokens >= limits.unpricedTokens) {
    const reason = `A model with no known price has used ${spend.unpricedTokens} tokens, and its cap is ${limits.unpricedTokens}.`;
    return { reason: `${reason} Give it a price, or raise unpriced_tokens, in config.`, next: "slipway resume" };
  }
  const task = state.tasks.get(taskOf(step) ?? "");
  const roleCap = state.charter.roles[role]?.maxBudgetUsd;
  // A cap from the plan or from a role's file wins over config, so it has a way on of its own.
  const liftSprint = state.choices.sprintBudgetUsd === undefined ? "sprint_budget_usd" : `--budget ${limits.budgetUsd}`;
  const liftRole = roleCap === undefined ? "role_budget_usd" : "--retry";
  return (
    over("This sprint", spend.sprintUsd, limits.sprintBudgetUsd, liftSprint) ??
    over(`The ${role} role`, spend.byRole.get(role) ?? 0, roleCap ?? limits.roleBudgetUsd, liftRole) ??
    (task && over(`Task ${task.task.id}`, task.costUsd, limits.taskBudgetUsd, "task_budget_usd"))
  );
}

/** `lift` is the setting, or the flags of `resume`, that lets the run go on. */
function over(who: string, spent: number, cap: number | undefined, lift: string): Obstacle | undefined {
  if (cap === undefined || spent < cap) return undefined;
  const reason = `${who} has spent ${dollars(spent)}, and its cap is ${dollars(cap)}.`;
  if (lift.startsWith("--")) return { reason, next: `slipway resume ${lift}` };
  return { reason: `${reason} Raise ${lift} in config.`, next: "slipway resume" };
}

export function developerLanes(state: RunState): number {
  const { limits, spend, byStatus } = state;
  const usdForTask = byStatus.landed.size > 0 ? spend.usd / (byStatus.landed.size + byStatus.running.size) : 0;
  // Near the cap, a few finished tasks are worth more than many half-finished ones.
  const affordable = usdForTask > 0 ? Math.floor((limits.budgetUsd - spend.usd) / usdForTask) : limits.lanes;
  const calm = Math.max(2, limits.lanes - (state.recentConflicts >> 1));
  return Math.max(1, Math.min(limits.lanes, affordable, calm));
}

/** After the API has throttled, sessions come back one at a time, and their number grows slowly. */
export function throttleAt(state: RunState, now: number): { agents: number; notBefore: number } | undefined {
  const { throttle, limits } = state;
  if (!throttle) return undefined;
  const calmFor = Math.max(0, now - Math.max(throttle.until, throttle.at));
  const agents = throttle.lanes + Math.floor(calmFor / LANE_RECOVERY_MS);
  if (agents > limits.lanes) return undefined;
  return { agents, notBefore: Math.max(throttle.until, Math.min(state.lastAgentStart, now) + STAGGER_MS) };
}
