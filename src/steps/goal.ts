// The steps of the goal loop, but for `validate`.
import type { Happening } from "../core/events.ts";
import { commandsOf, type GoalState } from "../core/goal.ts";
import { fenced, paragraphs, section } from "../core/prompt-parts.ts";
import { tasksWith } from "../core/task-index.ts";
import { headline, oneLine, some } from "../core/text.ts";
import { findRoadmap, ROADMAP } from "../sources/roadmap-file.ts";
import { writeOwnFile } from "../store/own-file.ts";
import type { Performer } from "./context.ts";
import { describeForEvaluator, heldNames, nextSprint } from "./goal-prompts.ts";
import { askRole } from "./session.ts";
import { unfitCommands, yardstickOf } from "./yardstick.ts";

const PROPOSE =
  "This roadmap has no validate commands. Propose them. Only `validate` is read from your answer, so leave its " +
  "other lists empty and its texts short.";
const DEFERRED = "## To investigate";

export const propose: Performer<"propose"> = async (step, context) => {
  const { state } = context;
  const { validate } = await askRole(context, step, {
    output: "roadmap",
    commit: state.tip,
    prompt: paragraphs(PROPOSE, section("The roadmap", fenced((state.goal as GoalState).text))),
    complain: ({ validate }) => unfitCommands(validate),
  });
  return [{ type: "goal.proposed", commands: validate }];
};

export const fixGoal: Performer<"fix-goal"> = async (_, { repo, state }) => {
  const yardstick = yardstickOf(repo.root, commandsOf(state.goal as GoalState));
  const held = heldNames({ yardstick });
  const lines = [
    ...yardstick.commands.map((command) => `The goal needs: ${command}`),
    ...yardstick.parked.map((command) => `Parked for a person, as it publishes or deploys: ${command}`),
    ...(held.length > 0 ? [`Held as they are now, whatever agents change: ${some(held, 20)}`] : []),
  ];
  return [{ type: "goal.fixed", yardstick }, note(lines.join("\n"))];
};

export const sprint: Performer<"sprint"> = async (_, { state }) => [
  { type: "sprint.begun" },
  { type: "work.added", work: nextSprint(state, state.goal as GoalState) },
];

export const evaluate: Performer<"evaluate"> = async (step, context) => {
  const { state } = context;
  const { commit } = step;
  const prompt = describeForEvaluator(state, state.goal as GoalState);
  const answer = await askRole(context, step, { output: "evaluation", commit, prompt });
  // "Met, but for these" is not met.
  return [{ type: "goal.evaluated", evaluation: { ...answer, met: answer.met && !answer.remaining?.length, commit } }];
};

/** Slipway writes only under `.slipway/`, so a roadmap from `.dev/` is carried over. */
export const investigate: Performer<"investigate"> = async (_, { repo, state }) => {
  const failed = tasksWith(state, "failed");
  const roadmap = findRoadmap(repo.root)?.text ?? (state.goal as GoalState).text;
  const items = failed.flatMap(({ task, reason = "" }) => {
    const item = `- [ ] Investigate why task ${task.id} failed in run ${state.charter.run}:`;
    const why = `${headline(task.detail)}. ${oneLine(reason, 400)}`;
    return roadmap.includes(item) ? [] : `${item} ${why}`;
  });
  const isLast = roadmap.slice(roadmap.lastIndexOf("\n## ") + 1).startsWith(DEFERRED);
  const lead = isLast ? "\n" : `\n\n${DEFERRED}\n\n`;
  if (items.length > 0) writeOwnFile(repo.root, ROADMAP, `${roadmap}${lead}${items.join("\n")}\n`);
  const tasks = failed.map(({ task }) => task.id);
  return [{ type: "goal.investigated", tasks }, note(`.slipway/${ROADMAP} has an item to investigate ${some(tasks)}.`)];
};

function note(text: string): Happening {
  return { type: "note", text };
}
