import type { RunState } from "./state.ts";
import { SIZES, type Size } from "./work.ts";

export function atLeast(size: Size, floor: Size): boolean {
  return SIZES.indexOf(size) >= SIZES.indexOf(floor);
}

export function sizeOfPlan(tasks: number): Size {
  return tasks <= 1 ? "micro" : tasks <= 5 ? "small" : "medium";
}

export function sizeOfDiff(lines: number, files: number): Size {
  return lines > 1500 ? "medium" : lines > 300 || files > 8 ? "small" : "micro";
}

export function raiseSize(state: RunState, size: Size): void {
  if (!state.charter.size && atLeast(size, state.size)) state.size = size;
}
