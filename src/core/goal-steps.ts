// The goal loop: what a run with a goal does next, once it has nothing else to do.
import type { Obstacle } from "./caps.ts";
import { commandsOf, type GoalState, passedCount } from "./goal.ts";
import type { RunState } from "./state.ts";
import type { Step } from "./steps.ts";
import { count, oneLine, some } from "./text.ts";

const LONGEST_QUOTE = 400;
const HAND_OVER = 'slipway close --partial, or slipway revise "…"';

/** `isBuilt`: all the work so far would pass the gate. Undefined when the loop has ended, well or badly. */
export function nextForGoal(state: RunState, goal: GoalState, isBuilt: boolean): Step | Obstacle | undefined {
  const { validation, evaluation, yardstick, sprints } = goal;
  if (!isBuilt)
    return [...state.byStatus.failed].some((id) => !goal.investigated.has(id)) ? { kind: "investigate" } : undefined;
  if (commandsOf(goal).length === 0) return { kind: "propose" };
  if (!yardstick) return { kind: "fix-goal" };
  if (validation?.commit !== state.tip) return { kind: "validate", commit: state.tip };
  const passes = passedCount(goal) === validation.results.length;
  // Before any work, a failing command says all that there is to say.
  if ((passes || sprints > 0) && evaluation?.commit !== state.tip) return { kind: "evaluate", commit: state.tip };
  if (passes && evaluation?.met)
    return yardstick.parked.length > 0 ? { reason: parkedReason(goal), next: HAND_OVER } : undefined;
  if (evaluation?.needsPerson && !evaluation.met)
    return { reason: `What is left needs a person: ${oneLine(evaluation.reason, LONGEST_QUOTE)}`, next: HAND_OVER };
  if (isStalled(state, goal)) return undefined;
  if (sprints < (state.limits.maxSprints ?? 0)) return { kind: "sprint" };
  return {
    reason: [`The goal is not met after ${count(sprints, "sprint")}, its limit.`, ...shortfalls(goal)].join(" "),
    next: `slipway ralph --max-sprints ${sprints * 2}`,
  };
}

/** The goal is met only when the engine's own run of the commands, and the evaluator, both say so at the tip. */
export function goalReasons(state: RunState): string[] {
  const { goal, tip } = state;
  if (!goal) return [];
  if (goal.validation?.commit !== tip) return ["The goal has not been validated at the tip."];
  const unmet = shortfalls(goal);
  if (unmet.length === 0 && goal.evaluation?.commit !== tip) unmet.push("The goal has not been evaluated at the tip.");
  if (unmet.length > 0 && isStalled(state, goal)) unmet.unshift(`Sprint ${goal.sprints} made no progress.`);
  return goal.yardstick?.parked.length ? [...unmet, parkedReason(goal)] : unmet;
}

function shortfalls({ validation, evaluation }: GoalState): string[] {
  const failing = validation?.results.filter(({ passed }) => !passed) ?? [];
  return [
    ...failing.map(({ command }) => `The validate command \`${oneLine(command, LONGEST_QUOTE)}\` fails.`),
    ...(evaluation?.met === false ? [`The evaluator says not met: ${oneLine(evaluation.reason, LONGEST_QUOTE)}`] : []),
  ];
}

/** No more commands pass, and the sprint changed nothing, or nothing that the evaluator counts. */
function isStalled({ history }: RunState, goal: GoalState): boolean {
  const { before, evaluation } = goal;
  if (!before || !evaluation || passedCount(goal) > before.passed) return false;
  const changed = history.findLastIndex(({ files }) => files.length > 0) >= before.landings;
  // An evaluator that sees nothing left to do is no judge of progress on a failing command.
  const claimsAgain = evaluation.met && before.evaluation?.met === true;
  return !changed || claimsAgain || evaluation.progressed === false;
}

function parkedReason({ yardstick, file }: GoalState): string {
  const commands = some(yardstick?.parked.map((command) => `\`${oneLine(command, LONGEST_QUOTE)}\``) ?? []);
  return `Only a person may publish or deploy, so this was not run: ${commands}. Take it out of ${file} to have the goal judged without it.`;
}
