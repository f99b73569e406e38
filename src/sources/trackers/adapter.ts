import type { Source } from "../../core/charter.ts";
import type { GitHubIssues } from "../../core/tracker.ts";
import type { Journal } from "../../store/journal.ts";
import type { Adapter } from "./types.ts";

/** A single issue is only a request, and is not followed. */
export function hasBacklog({ tracker }: Source): boolean {
  return tracker !== undefined && (tracker.kind === "linear" || tracker.label !== undefined);
}

/** Only now is a tracker's SDK loaded. */
export async function adapterFor(root: string, journal: Journal, signal?: AbortSignal): Promise<Adapter> {
  const { tracker } = journal.state.source;
  if (tracker?.kind === "linear")
    return (await import("./linear/adapter.ts")).linearAdapter(root, journal, tracker, signal);
  const { repository, label = "" } = tracker as GitHubIssues;
  return (await import("./github/backlog.ts")).labelAdapter(repository, label, signal);
}
