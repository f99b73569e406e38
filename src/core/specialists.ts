// Specialists are reviewers that join the gate when called for, and make small corrections of their own.
import type { Obstacle } from "./caps.ts";
import { UsageError } from "./errors.ts";
import type { Happening } from "./events.ts";
import type { FindingState, Handlers, RunState } from "./state.ts";
import { SPECIALISTS, type Specialist } from "./team.ts";
import { count } from "./text.ts";

const PLAN_LINE = /^[ \t>*_-]*specialists?[*_]*:(.*)$/gim;

export const specialistHandlers: Handlers = {
  "specialist.called"(state, { name }) {
    if (!state.specialists.has(name)) state.specialists.set(name, { once: !state.team.enabled.includes(name) });
  },
  "team.set": callFromPlan,
  "plan.approved": callFromPlan,
  "review.finished"(state, { findings }) {
    for (const { call, kind } of findings)
      for (const name of [call, kind && state.team.owners[kind]]) join(state, name);
  },
  "run.finished"(state, { status }) {
    if (status !== "approved") return;
    for (const [name, { once }] of state.specialists) if (once) state.specialists.delete(name);
  },
  "task.parked": passToFixer,
  "task.returned": passToFixer,
};

export function isSpecialist(name: string | undefined): name is Specialist {
  return SPECIALISTS.includes(name as Specialist);
}

/** A person's call. */
export function callSpecialist({ team, charter }: RunState, name: string, manual = false): Happening {
  if (!isSpecialist(name))
    throw new UsageError(`There is no specialist named ${name}.`, `There are: ${SPECIALISTS.join(", ")}.`);
  if (charter.verifies || charter.errandsOnly)
    throw new UsageError(`Run ${charter.run} builds nothing for the ${name} to review.`);
  if (manual || team.enabled.includes(name)) return { type: "specialist.called", name };
  const how = team.manifest ? `enable it in ${team.manifest}` : "add it to specialists in .slipway/config.toml";
  throw new UsageError(`The ${name} is not enabled.`, `Pass --manual to run it once, or ${how}.`);
}

/** The specialist that mends a finding. Without one, or with no bounds to hold it to, the fixer does. */
export function ownerOf({ team, specialists }: RunState, { role, finding }: FindingState): Specialist | undefined {
  const ownsOwn = Object.values(team.owners).find((name) => name === role);
  const owner = finding.kind ? team.owners[finding.kind] : ownsOwn;
  return owner && finding.allowedPaths && specialists.has(owner) ? owner : undefined;
}

/** `--max-rounds` wins over the manifest. */
export function cycleLimit({ team, choices }: RunState, { role }: FindingState): number | undefined {
  return choices.maxRounds === undefined && Object.hasOwn(team.cycleLimits, role) ? team.cycleLimits[role] : undefined;
}

export function spentCycles(state: RunState, unsettled: FindingState[]): Obstacle[] {
  return unsettled.flatMap((open) => {
    const { id, role, status, rounds, finding } = open;
    const limit = cycleLimit(state, open);
    if (status !== "open" || limit === undefined || rounds < limit) return [];
    const reason = `${id} (${role}) is open, and ${state.team.manifest} allows ${count(limit, "correction cycle")}: ${finding.title}`;
    return { reason, next: `slipway resume --max-rounds ${rounds + 1}` };
  });
}

function callFromPlan(state: RunState): void {
  if (state.team.enabled.length === 0 || state.charter.verifies) return;
  for (const [, names = ""] of state.context.matchAll(PLAN_LINE))
    for (const name of names.toLowerCase().match(/[a-z]+/g) ?? []) join(state, name);
}

function join({ team, specialists, charter }: RunState, name: string | undefined): void {
  if (isSpecialist(name) && team.enabled.includes(name) && !charter.verifies) specialists.set(name, { once: false });
}

/** No answer can widen a correction's bounds, so one that is stuck goes on as the fixer's, on a person's word. */
function passToFixer({ tasks }: RunState, { task: id }: { task: string }): void {
  const entry = tasks.get(id);
  if (!entry?.task.owner || (entry.status !== "parked" && entry.status !== "failed")) return;
  Object.assign(entry, { task: { ...entry.task, owner: undefined }, session: undefined, feedback: undefined });
}
