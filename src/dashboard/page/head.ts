import type { RunHead } from "../views/head.ts";
import { useNow } from "./data.ts";

export type Head = RunHead & { root: string; refusal?: string };

/** Time at work, which goes on between events. */
export function useClock({ status, clock, updatedAt }: RunHead): number {
  const now = useNow(status === "running");
  return status === "running" ? clock + Math.max(0, now - updatedAt) : clock;
}
