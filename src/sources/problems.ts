import { UsageError } from "../core/errors.ts";
import type { Problem } from "./types.ts";

const SHOWN = 20;

/** As `file:line: message`, and only the first few. */
export function problemLines(name: string, problems: Problem[]): string[] {
  const lines = problems.slice(0, SHOWN).map(({ line, message }) => `${name}${line ? `:${line}` : ""}: ${message}`);
  return problems.length > SHOWN ? [...lines, `${name}: and ${problems.length - SHOWN} more.`] : lines;
}

export function refuseErrors(name: string, problems: Problem[], hint: string): void {
  const errors = problems.filter(({ severity }) => severity === "error");
  if (errors.length > 0) throw new UsageError(problemLines(name, errors).join("\n"), hint);
}
