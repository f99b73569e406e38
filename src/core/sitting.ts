// Events about the run as a whole, its steps and its money.
import type { Handlers, RunState } from "./state.ts";
import { keyOf, roleOf } from "./steps.ts";
import { setStatus } from "./task-index.ts";
import { totalTokens } from "./usage.ts";

export const sittingHandlers: Handlers = {
  "sitting.started"(state, { limits, choices }) {
    const { status, reasons, next } = state;
    const isAside = limits.only === "errands" && status === "paused" && next !== undefined;
    state.pausedFor = isAside ? { reason: reasons.join(" "), next } : undefined;
    endSteps(state);
    Object.assign(state, { status: "running", reasons: [], next: undefined, held: undefined, limits, choices });
    state.unsandboxed ||= !limits.sandbox;
    state.developerSessions = 0;
    state.left.clear();
    for (const [key, { passing }] of state.failures) if (passing) state.failures.delete(key);
    // The provider knows whether the wait still holds: the person may have added a key since.
    if (state.throttle) state.throttle.until = 0;
  },
  "run.paused"(state, { reasons, next }) {
    endSteps(state);
    Object.assign(state, { status: "paused", reasons, next });
  },
  "run.finished"(state, { status, reasons }) {
    Object.assign(state, { status, reasons });
  },
  "run.closed"(state) {
    state.ended = "closed";
  },
  "run.discarded"(state) {
    state.ended = "discarded";
  },
  "run.held"(state, { reason }) {
    state.held ??= reason;
  },
  "step.started"(state, { step, at }) {
    state.running.set(keyOf(step), { step, number: ++state.stepsStarted, since: at });
    if (roleOf(step)) state.lastAgentStart = at;
    const task = step.kind === "develop" ? state.tasks.get(step.task) : undefined;
    if (task?.status !== "waiting") return;
    setStatus(state, task, "running");
    // A job that is taken up again has not heard what was said since it was sent.
    if (!state.jobs.has(keyOf(step))) task.toldUnread = false;
    state.developerSessions += 1;
  },
  "step.ended"(state, { key, cut, at }) {
    const running = state.running.get(key);
    if (running && !cut) {
      const { steps = 0, ms = 0 } = state.timeByKind.get(running.step.kind) ?? {};
      state.timeByKind.set(running.step.kind, { steps: steps + 1, ms: ms + Math.max(0, at - running.since) });
    }
    endStep(state, key);
    if (cut) return;
    forgetSession(state, key);
    state.failures.delete(key);
  },
  "step.failed"(state, { key, reason, passing }) {
    endStep(state, key);
    if (!passing) forgetSession(state, key);
    state.failures.set(key, { count: (state.failures.get(key)?.count ?? 0) + 1, reason, passing });
  },
  "person.left"(state, { key }) {
    state.left.add(key);
  },
  "session.opened"(state, { key, id }) {
    const step = state.running.get(key)?.step;
    const task = step?.kind === "develop" ? state.tasks.get(step.task) : undefined;
    if (task) task.session = id;
    else if (step) state.sessions.set(key, { id, step });
  },
  activity(state, { key, text }) {
    const running = state.running.get(key);
    if (running) running.activity = text;
  },
  spent(state, { key, role, task, usage }) {
    const { spend } = state;
    spend.usd += usage.costUsd;
    spend.sprintUsd += usage.costUsd;
    spend.byRole.set(role, (spend.byRole.get(role) ?? 0) + usage.costUsd);
    spend.byStep.set(key, (spend.byStep.get(key) ?? 0) + usage.costUsd);
    spend.tokens += totalTokens(usage);
    if (usage.unpriced) spend.unpricedTokens += totalTokens(usage);
    const owner = task === undefined ? undefined : state.tasks.get(task);
    if (owner) owner.costUsd += usage.costUsd;
    if (owner && usage.unpriced) owner.unpricedTokens += totalTokens(usage);
  },
  "cost.quoted"(state, { quote }) {
    state.quote = quote;
  },
  "cap.raised"(state, { budgetUsd }) {
    state.limits = { ...state.limits, budgetUsd };
    state.choices = { ...state.choices, budgetUsd };
  },
  throttled(state, { until, reason, at }) {
    const { throttle } = state;
    // Sessions that hit one limit together count once.
    const lanes = throttle && throttle.until > at ? throttle.lanes : Math.ceil(agentsRunning(state) / 2);
    state.throttle = { at, until: Math.max(until, throttle?.until ?? 0), lanes: Math.max(1, lanes), reason };
  },
};

export function agentsRunning(state: RunState): number {
  return [...state.running.values()].filter(({ step }) => roleOf(step)).length;
}

function forgetSession(state: RunState, key: string): void {
  state.sessions.delete(key);
  state.spend.byStep.delete(key);
}

function endSteps(state: RunState): void {
  for (const key of [...state.running.keys()]) endStep(state, key);
}

function endStep(state: RunState, key: string): void {
  const step = state.running.get(key)?.step;
  state.running.delete(key);
  const task = step?.kind === "develop" ? state.tasks.get(step.task) : undefined;
  if (task?.status === "running") setStatus(state, task, "waiting");
}
