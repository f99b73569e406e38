import { count, some } from "../../core/text.ts";
import type { NewWork } from "../../core/work.ts";
import type { Issue } from "./types.ts";
import { breakCycles, criterionOf, waitingIssues, workFor } from "./work.ts";

/** A new run's first work. Issues that are done are imported. */
export function backlogOf(issues: Map<string, Issue>): { work: NewWork; notes: string[] } {
  const waiting = waitingIssues(issues);
  const taken = new Map([...issues].filter(([, issue]) => issue.status !== "cancelled" && !waiting.has(issue)));
  const criteria = [...taken.values()].map((issue) => ({
    ...criterionOf(
      issue,
      issue.key,
      issue.blockers.flatMap(({ id }) => taken.get(id)?.key ?? []),
    ),
    imported: issue.status === "done",
  }));
  const first = breakCycles(criteria);
  const names = some([...waiting].map(({ name }) => name));
  const notes = [
    waiting.size > 0 &&
      `Left out for now, in triage or blocked from outside: ${count(waiting.size, "issue")} (${names}).`,
    first.length > 0 && `Some issues block each other in a circle, so ${some(first)} will not wait.`,
  ];
  return { work: workFor(criteria), notes: notes.filter((note) => note !== false) };
}
