// What a role becomes in one step of one run.
import type * as z from "zod";
import { OUTPUTS, type OutputKind, qaWithCalls } from "../agents/outputs.ts";
import type { Role } from "../core/role.ts";
import { isSpecialist } from "../core/specialists.ts";
import type { RunState } from "../core/state.ts";
import { roleOf, type Step } from "../core/steps.ts";
import type { Size } from "../core/work.ts";

const QA_TURNS: Record<Size, number> = { micro: 20, small: 40, medium: 80, large: 120 };
/** A page takes a turn for each click. */
const TURNS_FOR_CRITERION = 10;

export const OUT_OF_TURNS =
  'Your turns are used up. Run nothing more, and give your answer now, with "unverified" for what you have not seen.';

/** A specialist makes its corrections as a fixer, under its own name, model and cap. */
export function castRole({ charter }: RunState, step: Step): Role {
  const role = charter.roles[roleOf(step) as string] as Role;
  if (step.kind !== "develop" || !isSpecialist(role.name)) return role;
  return { ...(charter.roles.fixer as Role), name: role.name, model: role.model, provider: role.provider };
}

export function schemaFor({ team }: RunState, output: OutputKind): z.ZodType {
  return output === "qa" && team.enabled.length > 0 ? qaWithCalls : OUTPUTS[output];
}

/** Undefined for any other step. */
export function qaTurns({ size }: RunState, step: Step): number | undefined {
  const isQa = step.kind === "review" && step.role === "qa";
  return isQa ? QA_TURNS[size] + TURNS_FOR_CRITERION * step.criteria.length : undefined;
}
