import { setTimeout as sleep } from "node:timers/promises";
import type { Locator } from "playwright-core";
import { find, type Purpose } from "./target.ts";
import type { Visit } from "./visit.ts";

/** Repeats an attempt until it stops throwing, or throws its last error when the visit's wait is over. */
export async function eventually<T>(visit: Visit, attempt: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + visit.around.waitMs;
  for (let pause = 20; ; pause = Math.min(pause * 2, 250)) {
    const isLast = performance.now() >= deadline;
    try {
      return await attempt();
    } catch (error) {
      if (isLast) throw error;
    }
    await sleep(pause);
  }
}

export async function matches(visit: Visit, target: string, purpose: Purpose): Promise<Locator> {
  const found = await find(visit.requireTab().page, target, purpose);
  if (!found) throw new Error("nothing visible matches that target");
  return found;
}
