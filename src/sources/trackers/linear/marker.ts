// `.linear_project.json`, which ties a repository to its project.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../../core/errors.ts";
import type { RunState } from "../../../core/state.ts";
import { readTextFile } from "../../../store/read-file.ts";
import type { Repo } from "../../../workspace/git/repo.ts";

export const MARKER = ".linear_project.json";

export interface Marker {
  project: string;
  meta?: string;
}

export function hasMarker(root: string): boolean {
  return existsSync(join(root, MARKER));
}

/** Only ids are taken from it, so a committed one cannot say where the key goes. */
export function readMarker(root: string): Marker | undefined {
  if (!hasMarker(root)) return undefined;
  const text = readTextFile(join(root, MARKER));
  try {
    const { project_id: project, meta_issue_id: meta } = JSON.parse(text);
    if (typeof project === "string" && project) return { project, meta: typeof meta === "string" ? meta : undefined };
  } catch {}
  throw new UsageError(
    `${MARKER} is not JSON with a project_id.`,
    "Mend it, or remove it and name the project with --project.",
  );
}

/** `onto`, or a child of it that holds the marker. It lands with the first task, and so is checked with it. */
export async function withMarker(
  repo: Repo,
  { source: { tracker }, criteria, charter, startedAt }: RunState,
  onto: string,
): Promise<string> {
  if (tracker?.kind !== "linear" || !tracker.unmarked || (await repo.readFile(onto, MARKER)) !== undefined) return onto;
  const marker = {
    initialized: true,
    created_at: new Date(startedAt).toISOString(),
    team_id: tracker.team,
    project_id: tracker.project,
    project_name: tracker.name,
    meta_issue_id: tracker.meta,
    total_issues: criteria.size,
  };
  const content = `${JSON.stringify(marker, null, 2)}\n`;
  return repo.overlay(onto, [{ path: MARKER, content }], `Record the Linear project\n\nSlipway-Run: ${charter.run}`);
}
