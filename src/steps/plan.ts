import type { Output } from "../agents/outputs.ts";
import { draftOf, unplanned } from "../core/draft.ts";
import { hasUnitTests } from "../core/evidence.ts";
import { listFindings } from "../core/intake.ts";
import { planProblems } from "../core/plan.ts";
import { describeTask, paragraphs, section } from "../core/prompt-parts.ts";
import { scopeProblems } from "../core/scopes.ts";
import { clip, firstLine } from "../core/text.ts";
import type { Criterion, Task } from "../core/work.ts";
import type { Performer } from "./context.ts";
import { activeIntake, describeCriteria, describeWork } from "./intake-prompts.ts";
import { askRole } from "./session.ts";
import { settlePlan } from "./settle-plan.ts";

/** More than this is planned in several sessions, each of which sees the tasks so far. */
const CRITERIA_AT_ONCE = 250;
const NEEDS = "A task is made to depend on the tasks that cover what its criteria are marked as needing.";

export const plan: Performer<"plan"> = async (step, context) => {
  const { state } = context;
  const intake = activeIntake(state);
  const draft = draftOf(state, intake);
  const criteria = unplanned(state, intake).slice(0, CRITERIA_AT_ONCE);
  const isNew = state.charter.fresh && draft.tasks.length === 0;
  const existing = draft.tasks.map(({ id, detail }) => `${id}: ${clip(firstLine(detail), 120)}`);
  const imported = draft.criteria.filter(({ imported }) => imported).map(({ text }) => clip(firstLine(text), 100));
  const tasksOf = (output: Output<"plan">): Task[] =>
    settlePlan(output.tasks, draft, criteria, isNew ? state.charter.projectKind : undefined);
  const output = await askRole(context, step, {
    output: "plan",
    commit: state.tip,
    prompt: paragraphs(
      isNew && "This is a new project.",
      !state.charter.fresh && !hasUnitTests(state.checks) && "The project has no test command yet.",
      describeWork(intake),
      section("Doubts that the spec reviewer still has", listFindings(intake.specFindings ?? [])),
      section("Features that were built before this run", imported, 20_000),
      section("Tasks that are planned or built already, and may be depended on", existing, 40_000),
      describeCriteria(criteria.map(withFacts)),
      criteria.some(({ depends }) => depends?.length) && `## Order\n${NEEDS}`,
      section("Your earlier plan", intake.earlierTasks?.map(describeTask), 100_000),
      section("Feedback on it", intake.planFeedback),
    ),
    complain(output) {
      const tasks = [...draft.tasks, ...tasksOf(output)];
      // Only what this planner can mend: its own criteria, and not those of a later session.
      const due = new Set([...criteria.map(({ id }) => id), ...tasks.flatMap(({ covers }) => covers)]);
      const bare = draft.criteria.filter(({ id }) => due.has(id)).map(({ id, text }) => ({ id, text }));
      const problems = planProblems({ tasks, criteria: bare });
      return (
        [...problems.map(({ message }) => message), ...scopeProblems(state.team, tasksOf(output))].join("\n") ||
        undefined
      );
    },
  });
  return [{ type: "plan.drafted", tasks: tasksOf(output), context: output.context }];
};

function withFacts(criterion: Criterion): Criterion {
  const { category, priority, depends } = criterion;
  const facts = [category, priority && `priority ${priority}`, depends?.length && `needs ${depends.join(", ")}`];
  return facts.some(Boolean)
    ? { ...criterion, text: `[${facts.filter(Boolean).join("; ")}] ${criterion.text}` }
    : criterion;
}
