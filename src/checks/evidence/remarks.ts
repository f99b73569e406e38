import type { Check } from "../../core/evidence.ts";
import { some } from "../../core/text.ts";
import type { Repo } from "../../workspace/git/repo.ts";
import { findTampering } from "./tampering.ts";
import type { Entry } from "./types.ts";
import { changedTestsOf, readWork } from "./work.ts";

/** What code cannot judge in a range, for its reviewers. It reads only text, as a review may start before the checks end. */
export async function remarksOn(repo: Repo, base: string, range: Entry, checks: Check[]): Promise<string[]> {
  const work = await readWork(repo, base, range, checks);
  const changed = changedTestsOf(work);
  return [
    ...(changed.length > 0
      ? [`Old tests were changed or removed. Do they ask as much as before? ${some(changed, 20)}`]
      : []),
    ...findTampering(work, checks).notes,
  ];
}
