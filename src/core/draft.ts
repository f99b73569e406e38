// The plan as it would be if the work now in intake were approved.
import { withIntegration } from "./scopes.ts";
import { sizeOfPlan } from "./size.ts";
import type { Intake, RunState } from "./state.ts";
import { firstLine, freshId, slug } from "./text.ts";
import type { Criterion, Plan, Size, Task } from "./work.ts";

export function draftOf(state: RunState, intake: Intake): Plan {
  const known = [...state.tasks.values()].filter(({ task }) => task.kind !== "fix");
  const kept = known.filter(({ status }) => !intake.replaces || status === "landed").map(({ task }) => task);
  const keptCriteria = intake.replaces ? new Set(kept.flatMap(({ covers }) => covers)) : state.criteria;
  const criteria = knownCriteria(state);
  return {
    context: contextOf(state, intake),
    criteria: union(
      criteria.filter(({ id }) => keptCriteria.has(id)),
      intake.criteria,
    ),
    tasks: withIntegration(state, union(kept, isOneTask(state, intake) ? [onlyTask(state, intake)] : intake.tasks)),
  };
}

/** Those that no task covers yet. */
export function unplanned(state: RunState, intake: Intake): Criterion[] {
  if (state.charter.verifies) return [];
  const { tasks, criteria } = draftOf(state, intake);
  const covered = new Set(tasks.flatMap(({ covers }) => covers));
  return criteria.filter(({ id, imported }) => !imported && !covered.has(id));
}

/** Undefined until the product role or the planner has given a measure. */
export function sizeOfIntake({ charter }: RunState, intake: Intake): Size | undefined {
  return charter.size ?? intake.spec?.size ?? (intake.drafted ? sizeOfPlan(intake.tasks.length) : undefined);
}

function isOneTask(state: RunState, intake: Intake): boolean {
  const unplanned = intake.tasks.length === 0 && intake.planFeedback === undefined && !intake.replaces;
  const { full, judged } = state.charter;
  if (state.team.scopes.length > 0) return false;
  return unplanned && intake.criteria.length > 0 && !full && !judged && sizeOfIntake(state, intake) === "micro";
}

function onlyTask(state: RunState, { request, criteria, spec }: Intake): Task {
  const detail = request ?? state.source.title;
  const id = freshId(slug(firstLine(detail)), state.tasks);
  const covers = criteria.filter(({ imported }) => !imported).map((criterion) => criterion.id);
  return { id, detail, depends: [], covers, kind: spec?.kind === "foundation" ? undefined : spec?.kind };
}

function contextOf(state: RunState, intake: Intake): string {
  if (intake.replaces) return intake.context;
  const list = (title: string, items: string[] = []): string =>
    items.length > 0 ? `${title}:\n${items.map((item) => `- ${item}`).join("\n")}` : "";
  return [
    state.context,
    intake.request && !intake.chooses && !isOneTask(state, intake) ? `The request:\n${intake.request}` : "",
    state.context.includes(intake.context) ? "" : intake.context,
    list("Requirements", intake.spec?.requirements),
    list("Edge cases", intake.spec?.edgeCases),
    list(
      "Decisions",
      intake.answers.map(({ question, answer }) => `${question} ${answer}`),
    ),
    intake.design ? `Design:\n${intake.design}` : "",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Where an id is in both, what is kept wins: finished work is never redefined. */
function union<Item extends { id: string }>(kept: Item[], added: Item[]): Item[] {
  const ids = new Set(kept.map(({ id }) => id));
  return [...kept, ...added.filter(({ id }) => !ids.has(id))];
}

export function knownCriteria(state: RunState): Criterion[] {
  return [...state.criteria.values()].map(({ criterion }) => criterion);
}

/** How many tasks of the next plan can start as soon as it is approved. */
export function firstTaskCount({ intakes: [intake] }: RunState): number {
  return intake?.tasks.filter(({ depends, imported }) => depends.length === 0 && !imported).length ?? 0;
}
