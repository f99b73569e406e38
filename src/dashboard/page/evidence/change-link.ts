import type { EvidenceView } from "../../views/evidence.ts";
import { link } from "../place.ts";

/** Undefined for a task that has not landed. */
export function changeLink({ landings }: EvidenceView, task: string | undefined, file?: string): string | undefined {
  const index = task === undefined ? -1 : landings.findLastIndex((landing) => landing.task === task);
  return index < 0 ? undefined : link({ change: `${index}`, file });
}
