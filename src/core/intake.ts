// New work on its way through specify and plan, until it is approved.

import { draftOf } from "./draft.ts";
import { isSerious } from "./findings.ts";
import { unique } from "./lists.ts";
import { dropQueueFrom } from "./queue.ts";
import { raiseSize, sizeOfPlan } from "./size.ts";
import { awaitsEditReview, editsSpec } from "./spec-edits.ts";
import type { Handlers, Intake, RunState } from "./state.ts";
import { newTaskState, reindex } from "./task-index.ts";
import type { Finding, NewWork } from "./work.ts";

export const intakeHandlers: Handlers = {
  "work.added"(state, { work, source }) {
    // A source that is read again takes the place of its earlier reading, if that was never approved.
    if (work.replaces && state.tasks.size === 0 && !state.grown) {
      state.intakes = [];
      state.sessions.clear();
      state.failures.clear();
    }
    state.grown ||= !work.replaces && state.intakes.length + state.tasks.size > 0;
    state.intakes.push(intakeOf(work));
    const earlier = work.replaces ? [] : state.source.taken;
    if (source) state.source = { ...source, taken: unique([...earlier, ...source.taken]) };
    state.spend.sprintUsd = 0;
  },
  "spec.written": onIntake((intake, { spec }) => {
    const answered = new Set(intake.answers.map(({ question }) => question));
    // Questions are asked once: a revision that could ask more would never end.
    intake.questions = intake.spec ? [] : spec.questions.filter(({ question }) => !answered.has(question));
    Object.assign(intake, { spec, criteria: spec.criteria, specFeedback: undefined, specFindings: undefined });
  }),
  "section.expanded": onIntake((intake, { section, criteria }) => {
    if (intake.expanded.has(section)) return;
    intake.expanded.set(section, criteria);
    if (intake.expanded.size < intake.sections.length) return;
    intake.criteria = [...intake.criteria, ...intake.sections.flatMap((_, index) => intake.expanded.get(index) ?? [])];
  }),
  "questions.answered": onIntake((intake, { answers }) => {
    const asked = intake.questions.map((question, index) => ({
      ...question,
      answer: answers[index] || question.default,
    }));
    intake.answers.push(...asked.map(({ question, answer }) => ({ question, answer })));
    intake.questions = [];
    // The criteria were written for the defaults.
    if (asked.some((question) => question.answer !== question.default)) {
      intake.specFeedback =
        "The person did not take all of your defaults. Bring the criteria in line with the answers.";
    }
  }),
  "spec.reviewed": onIntake((intake, { findings }) => {
    intake.specReviews += 1;
    intake.specFindings = findings.filter(isSerious);
    if (intake.specFindings.length > 0 && intake.specReviews === 1) {
      intake.specFeedback = `The spec reviewer found:\n${listFindings(intake.specFindings)}`;
    }
  }),
  "design.written": onIntake((intake, { advice }) => {
    intake.design = advice;
  }),
  "plan.drafted": onIntake((intake, { tasks, context }) => {
    Object.assign(intake, { tasks: [...intake.tasks, ...tasks], drafted: true, shown: false });
    if (context && !intake.context.includes(context)) intake.context = `${intake.context}\n\n${context}`.trim();
  }),
  "plan.critiqued": onIntake((intake, { findings }) => {
    intake.critique = findings;
  }),
  "plan.judged": onIntake((intake, { ready, feedback }) => {
    intake.judgements += 1;
    intake.judgement = { ready, feedback };
    if (!ready && intake.judgements === 1) planAgain(intake, `${feedback}\n${listFindings(intake.critique ?? [])}`);
  }),
  "plan.refused": onIntake((intake, { feedback }) => planAgain(intake, feedback)),
  "plan.cleared": onIntake((intake) => {
    intake.approved = intake.shown;
  }),
  "plan.shown": onIntake((intake, { hash }, state) => {
    intake.shown = true;
    state.planHash = hash;
  }),
  "plan.edited"(state, { plan, approved, hash }) {
    const shown = state.intakes[0]?.shown ? state.intakes.shift() : undefined;
    const edited = intakeOf({ ...plan, sections: [], replaces: true, approved });
    const before = draftOf(state, shown ?? intakeOf({ ...plan, criteria: [], sections: [] })).criteria;
    const isNew = editsSpec(state, before, plan.criteria) || (shown !== undefined && awaitsEditReview(shown));
    state.intakes.unshift({
      ...edited,
      spec: shown?.spec,
      edited: isNew,
      specFindings: isNew ? undefined : [],
      shown: true,
    });
    state.planHash = hash;
  },
  "plan.approved": onIntake((intake, { hash }, state) => {
    adopt(state, intake);
    state.intakes.shift();
    state.planHash = hash ?? state.planHash;
  }),
};

export function listFindings(findings: Finding[]): string {
  return findings.map(({ severity, title, detail }) => `- (${severity}) ${title}: ${detail}`).join("\n");
}

function onIntake<Event>(
  handle: (intake: Intake, event: Event, state: RunState) => void,
): (state: RunState, event: Event) => void {
  return (state, event) => {
    if (state.intakes[0]) handle(state.intakes[0], event, state);
  };
}

export function intakeOf(work: NewWork): Intake {
  return {
    ...work,
    specReviews: 0,
    questions: [],
    answers: [],
    expanded: new Map(),
    drafted: false,
    judgements: 0,
    shown: false,
  };
}

function planAgain(intake: Intake, feedback: string): void {
  Object.assign(intake, {
    earlierTasks: intake.tasks,
    tasks: intake.tasks.filter((task) => task.imported),
    planFeedback: feedback.trim(),
    judgement: undefined,
    approved: false,
    shown: false,
  });
}

function adopt(state: RunState, intake: Intake): void {
  const plan = draftOf(state, intake);
  const [earlierTasks, earlierCriteria] = [state.tasks, state.criteria];
  if (intake.replaces) dropQueueFrom(state, 0);
  state.tasks = new Map();
  for (const task of plan.tasks) {
    const known = earlierTasks.get(task.id);
    const restarts = known && known.task !== task && (known.task.detail !== task.detail || task.imported);
    if (restarts)
      state.tasks.set(task.id, {
        ...newTaskState(task, 0),
        costUsd: known.costUsd,
        unpricedTokens: known.unpricedTokens,
        told: known.told,
      });
    else state.tasks.set(task.id, known ? Object.assign(known, { task }) : newTaskState(task, 0));
  }
  for (const [id, fix] of earlierTasks) if (fix.task.kind === "fix") state.tasks.set(id, fix);
  state.criteria = new Map(
    plan.criteria.map((criterion) => {
      const known = earlierCriteria.get(criterion.id);
      return [criterion.id, known?.criterion === criterion ? known : { criterion, tasks: [], misses: 0 }];
    }),
  );
  state.context = plan.context;
  for (const field of ["requirements", "edgeCases", "risks"] as const) {
    state.spec[field].push(...(intake.spec?.[field] ?? []));
  }
  reindex(state);
  const toBuild = plan.tasks.filter((task) => !task.imported).length;
  raiseSize(state, intake.spec?.size ?? sizeOfPlan(toBuild));
  if (!intake.spec || !intake.drafted) raiseSize(state, sizeOfPlan(toBuild));
}
