import type { Job } from "./workload.ts";

const REVIEW_TURNS = 4;

/**
 * In turns: what an orchestrator with no overhead at all takes, when it cannot know how long a job is. It starts the
 * longest chain of jobs first, and reviews once after the last.
 */
export function ideal(jobs: Job[], lanes: number): number {
  const behind = new Map<string, number>();
  for (const { id, depends } of jobs.toReversed()) {
    for (const other of depends) behind.set(other, Math.max(behind.get(other) ?? 0, 1 + (behind.get(id) ?? 0)));
  }
  const inOrder = jobs.toSorted((a, b) => (behind.get(b.id) ?? 0) - (behind.get(a.id) ?? 0));
  const ends = new Map<string, number>();
  for (let now = 0; ends.size < jobs.length; now += 1) {
    const busy = [...ends.values()].filter((end) => end > now).length;
    const isDone = (id: string): boolean => (ends.get(id) ?? Number.POSITIVE_INFINITY) <= now;
    const ready = inOrder.filter(({ id, depends }) => !ends.has(id) && depends.every(isDone));
    for (const { id, turns } of ready.slice(0, lanes - busy)) ends.set(id, now + turns);
  }
  return Math.max(...ends.values()) + REVIEW_TURNS;
}
