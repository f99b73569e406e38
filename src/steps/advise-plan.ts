// The roles around the planner: the architect before it, the critic and the judge after.
import { draftOf } from "../core/draft.ts";
import { listFindings } from "../core/intake.ts";
import { describeTask, paragraphs, section } from "../core/prompt-parts.ts";
import type { RunState } from "../core/state.ts";
import type { Task } from "../core/work.ts";
import type { Performer } from "./context.ts";
import { activeIntake, describeCriteria, describeWork } from "./intake-prompts.ts";
import { askRole } from "./session.ts";

export const design: Performer<"design"> = async (step, context) => {
  const { state } = context;
  const { advice } = await askRole(context, step, {
    output: "advice",
    commit: state.tip,
    prompt: describeDraft(state),
  });
  return [{ type: "design.written", advice }];
};

export const critique: Performer<"critique"> = async (step, context) => {
  const { state } = context;
  const { findings } = await askRole(context, step, {
    output: "review",
    commit: state.tip,
    prompt: describeDraft(state),
  });
  return [{ type: "plan.critiqued", findings }];
};

export const judge: Performer<"judge"> = async (step, context) => {
  const { state } = context;
  const { critique = [], planFeedback } = activeIntake(state);
  const { ready, feedback = "" } = await askRole(context, step, {
    output: "judgement",
    commit: state.tip,
    prompt: paragraphs(
      describeDraft(state),
      planFeedback === undefined
        ? section("The critic's findings", listFindings(critique) || "None.")
        : section("The plan has been revised once, for this feedback", planFeedback),
    ),
  });
  return [{ type: "plan.judged", ready, feedback }];
};

function describeDraft(state: RunState): string {
  const intake = activeIntake(state);
  const { criteria, tasks } = draftOf(state, intake);
  const isNew = ({ id, imported }: Task): boolean => !imported && !state.byStatus.landed.has(id);
  const built = tasks.filter((task) => !isNew(task)).map(({ id }) => id);
  return paragraphs(
    state.charter.fresh && state.tasks.size === 0 && "This is a new project.",
    describeWork(intake),
    describeCriteria(criteria.filter(({ id, imported }) => !imported && !state.criteria.get(id)?.report)),
    section("Tasks that are built already", built.join(", "), 10_000),
    section("The plan", tasks.filter(isNew).map(describeTask), 120_000),
  );
}
