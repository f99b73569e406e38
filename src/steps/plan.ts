import type { Output } from "../agents/outputs.ts";
import { describeTask, paragraphs, section } from "../agents/prompt-parts.ts";
import { draftOf, unplanned } from "../core/draft.ts";
import { listFindings } from "../core/intake.ts";
import { planProblems } from "../core/plan.ts";
import { clip, firstLine, freshId, slug } from "../core/text.ts";
import type { Criterion, Plan, Task } from "../core/work.ts";
import type { Performer } from "./context.ts";
import { activeIntake, describeCriteria, describeWork } from "./intake-prompts.ts";
import { consult } from "./session.ts";

/** More than this is planned in several sessions, each of which sees the tasks so far. */
const CRITERIA_AT_ONCE = 250;

const FOUNDATION =
  "Lay the project's foundation, and no feature: its structure and ignore file, the dependencies that the features " +
  "need, working lint, type and test commands with a first real test, the data model, and a place where each feature " +
  "plugs in by adding its own files. For an app, write an init.sh that starts it on the port in PORT.";

export const plan: Performer<"plan"> = async (step, context) => {
  const { state } = context;
  const intake = activeIntake(state);
  const draft = draftOf(state, intake);
  const criteria = unplanned(state, intake).slice(0, CRITERIA_AT_ONCE);
  const isNew = state.charter.fresh && draft.tasks.length === 0;
  const existing = draft.tasks.map(({ id, detail }) => `${id}: ${clip(firstLine(detail), 120)}`);
  const tasksOf = (output: Output<"plan">): Task[] => settle(output.tasks, draft, criteria, isNew);
  const output = await consult(context, step, {
    output: "plan",
    commit: state.tip,
    prompt: paragraphs(
      isNew && "This is a new project.",
      !isNew && !state.checks.some(({ kind }) => kind === "unit") && "The project has no test command yet.",
      describeWork(intake),
      section("Doubts that the spec reviewer still has", listFindings(intake.specFindings ?? [])),
      section("Tasks that are planned or built already, and may be depended on", existing, 60_000),
      describeCriteria(criteria.map(withFacts)),
      section("Your earlier plan", intake.earlierTasks?.map(describeTask), 100_000),
      section("Feedback on it", intake.planFeedback),
    ),
    complain(output) {
      const tasks = [...draft.tasks, ...tasksOf(output)];
      const due = new Set([...criteria.map(({ id }) => id), ...tasks.flatMap(({ covers }) => covers)]);
      const problems = planProblems({ tasks, criteria: draft.criteria.filter(({ id }) => due.has(id)) });
      return problems.map(({ message }) => message).join("\n") || undefined;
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

/** Adds what the engine knows and a planner may forget: safe ids, the source's own order, and a foundation. */
function settle(planned: Task[], draft: Plan, due: Criterion[], isNew: boolean): Task[] {
  const taken = new Set(draft.tasks.map(({ id }) => id));
  const safe = (id: string): string => (/^\w[\w.-]{0,79}$/.test(id) ? id : slug(id, "task"));
  const ids = new Map<string, string>();
  for (const { id } of planned) {
    if (!ids.has(id)) taken.add(ids.set(id, freshId(safe(id), taken)).get(id) as string);
  }
  const rename = (id: string): string => ids.get(id) ?? id;
  const tasks = planned.map((task) => ({ ...task, id: rename(task.id), depends: task.depends.map(rename) }));
  if (isNew && tasks.length > 1 && !tasks.some(({ kind }) => kind === "foundation")) {
    const [root, ...otherRoots] = tasks.filter(({ depends }) => depends.length === 0);
    if (root && otherRoots.length === 0) root.kind = "foundation";
    else
      tasks.unshift({
        id: freshId("foundation", taken),
        kind: "foundation",
        detail: FOUNDATION,
        depends: [],
        covers: [],
      });
  }

  const criteria = new Map(due.map((criterion) => [criterion.id, criterion]));
  const builders = new Map(
    [...draft.tasks, ...tasks].flatMap(({ id, covers }) => covers.map((covered) => [covered, id])),
  );
  return tasks.map((task) => {
    const own = task.covers.flatMap((id) => criteria.get(id) ?? []);
    const needed = own.flatMap(({ depends = [] }) => depends.flatMap((id) => builders.get(id) ?? []));
    const priorities = own.flatMap(({ priority }) => priority ?? []);
    return {
      ...task,
      depends: [...new Set([...task.depends, ...needed.filter((id) => id !== task.id)])],
      priority: priorities.length > 0 ? Math.min(...priorities) : undefined,
    };
  });
}
