// How a project shapes its team, from config and an execution manifest.
import type { Handlers } from "./state.ts";

export const SPECIALISTS = ["tester", "pentester", "validator"] as const;
export type Specialist = (typeof SPECIALISTS)[number];

export const FOLLOW_UP_KINDS = ["inspect", "fix", "test", "security", "documentation"] as const;
export type FollowUpKind = (typeof FOLLOW_UP_KINDS)[number];

export const FALLBACK_CAUSES = ["unavailable", "capacity"] as const;
export type FallbackCause = (typeof FALLBACK_CAUSES)[number];

export const EFFORTS = ["minimal", "low", "medium", "high", "xhigh", "max", "ultra"] as const;
export type Effort = (typeof EFFORTS)[number];

export interface Runner {
  host: string;
  /** Unset for whichever the role would have had. */
  model?: string;
  effort?: Effort;
}

/** What runs a role or a scope, and what may stand in for it. */
export interface Seat extends Runner {
  /** Its key in the manifest. */
  name: string;
  fallbacks: Array<Runner & { on: FallbackCause[] }>;
}

export interface Scope extends Seat {
  /** Globs, files and folders. */
  writePaths: string[];
  /** The same, as the source of a regular expression. */
  pattern: string;
  /** Told to each of its developers. */
  notes?: string;
}

export interface Team {
  /** Its path, relative to the root when it is inside it. */
  manifest?: string;
  enabled: Specialist[];
  /** By role. */
  seats: Record<string, Seat>;
  scopes: Scope[];
  /** A kind that is missing here is the developer's. */
  owners: Partial<Record<FollowUpKind, Specialist>>;
  /** Fix rounds for each finding, by the role that raised it. */
  cycleLimits: Record<string, number>;
  mode?: "auto" | "step";
  maxCheckpoints?: number;
}

export interface TakenFallback {
  seat: string;
  from: string;
  to: string;
  reason: string;
}

export function usualTeam(): Team {
  return { enabled: [], seats: {}, scopes: [], owners: { test: "tester", security: "pentester" }, cycleLimits: {} };
}

export const teamHandlers: Handlers = {
  "team.set"(state, { team }) {
    state.team = team;
  },
  "fallback.taken"(state, { seat, from, to, reason }) {
    state.fallbacks.push({ seat, from, to, reason });
  },
};
