// A run's goal, as the journal has it, and what has been found about it so far.
import { intakeOf } from "./intake.ts";
import type { Handlers, RunState } from "./state.ts";
import { newWork } from "./work.ts";

export interface Goal {
  /** The roadmap, whole. */
  text: string;
  /** Its path, relative to the root. */
  file: string;
  validate: string[];
}

/** What the engine runs to validate, beyond any agent's reach. */
export interface Yardstick {
  commands: string[];
  /** They publish or deploy, so they are never run. */
  parked: string[];
  /** The scripts that the commands name, put back as they were before each validation. */
  files: Array<{ path: string; text: string; executable: boolean }>;
  /** The same, for the entries of a package.json. One with no `text` is removed. */
  scripts: Array<{ manifest: string; name: string; text?: string }>;
}

export interface Validation {
  commit: string;
  results: Array<{ command: string; passed: boolean; output: string }>;
}

export interface Evaluation {
  commit: string;
  met: boolean;
  reason: string;
  remaining?: string[];
  progressed?: boolean;
  needsPerson?: boolean;
}

export interface GoalState extends Goal {
  /** Commands that wait for a person's word. */
  proposal?: string[];
  /** Those that were agreed, for a roadmap with none. */
  agreed?: string[];
  yardstick?: Yardstick;
  validation?: Validation;
  evaluation?: Evaluation;
  sprints: number;
  /** How things stood when the latest sprint began. */
  before?: { landings: number; passed: number; evaluation?: Evaluation };
  /** Failed tasks that have an item in the roadmap. */
  investigated: Set<string>;
}

export const goalHandlers: Handlers = {
  "goal.set"(state, { goal }) {
    const { proposal, agreed, sprints = 0, investigated = new Set<string>() } = state.goal ?? {};
    if (proposal) state.intakes.shift();
    state.goal = { ...goal, agreed, sprints, investigated };
  },
  "goal.proposed": onGoal((goal, { commands }, state) => {
    goal.proposal = commands;
    const question = "The roadmap has no validate commands. Which should have to pass for the goal to be met?";
    // Work that holds only a question, so that it is asked and answered as any other is.
    const asking = intakeOf(newWork());
    state.intakes.unshift({ ...asking, questions: [{ question, default: commands.join(" && ") }] });
  }),
  "questions.answered": onGoal((goal, { answers: [answer = ""] }, state) => {
    if (!goal.proposal) return;
    const isDefault = ["", "y", "yes", "ok", goal.proposal.join(" && ")].includes(answer.trim());
    Object.assign(goal, { agreed: isDefault ? goal.proposal : [answer.trim()], proposal: undefined });
    state.intakes.shift();
  }),
  "goal.fixed": onGoal((goal, { yardstick }) => {
    goal.yardstick = yardstick;
  }),
  "goal.validated": onGoal((goal, { validation }) => {
    goal.validation = validation;
  }),
  "goal.evaluated": onGoal((goal, { evaluation }) => {
    goal.evaluation = evaluation;
  }),
  "sprint.begun": onGoal((goal, _, { history }) => {
    goal.before = { landings: history.length, passed: passedCount(goal), evaluation: goal.evaluation };
    goal.evaluation = undefined;
    goal.sprints += 1;
  }),
  "goal.investigated": onGoal((goal, { tasks }) => {
    for (const task of tasks) goal.investigated.add(task);
  }),
  "retry.ordered": onGoal((goal, { task }) => {
    if (task === undefined) goal.before = undefined;
  }),
};

export function commandsOf({ validate, agreed = [] }: GoalState): string[] {
  return validate.length > 0 ? validate : agreed;
}

export function passedCount({ validation }: GoalState): number {
  return validation?.results.filter(({ passed }) => passed).length ?? 0;
}

function onGoal<Event>(
  handle: (goal: GoalState, event: Event, state: RunState) => void,
): (state: RunState, event: Event) => void {
  return (state, event) => {
    if (state.goal) handle(state.goal, event, state);
  };
}
