import { eventsFor, type Instruction } from "../../core/instructions.ts";
import type { RunState } from "../../core/state.ts";

/** The page offers only what the run would take. */
export function fits(state: RunState, instruction: Instruction): boolean {
  try {
    return eventsFor(state, instruction).length > 0;
  } catch {
    return false;
  }
}
