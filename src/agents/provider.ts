import type * as z from "zod";
import type { Effort, TakenFallback } from "../core/team.ts";
import type { Usage } from "../core/usage.ts";
import type { Confinement } from "../workspace/types.ts";

/** A tool that Slipway itself serves to an agent. */
export interface AgentTool {
  name: string;
  description: string;
  input: z.ZodObject;
  call(input: Record<string, unknown>): Promise<{ text: string; png?: Buffer; isError?: boolean }>;
}

export type AgentEvent =
  | { type: "session"; id: string }
  /** What was spent since the last such event. Their sum is the session's true figure. */
  | { type: "usage"; usage: Usage }
  /** One line on what the agent is doing or saying. */
  | { type: "activity"; text: string }
  | ({ type: "fallback" } & TakenFallback);

export interface AgentRequest {
  role: string;
  task?: string;
  /** The session's name: `slipway/<project>/<role>`. */
  name: string;
  /** The same bytes for every session of a role in a run, so that it is cached. */
  system: string;
  prompt: string;
  cwd: string;
  /** The runtime's own tools that the role may use. */
  tools: string[];
  extraTools: AgentTool[];
  schema: z.ZodType;
  confinement: Confinement;
  /** The name of the provider that is to run it, for one that stands for several. */
  provider?: string;
  model?: string;
  /** How hard the model reasons. Unset for its own default. */
  effort?: Effort;
  maxTurns?: number;
  /** The id of an earlier session to go on with. */
  resume?: string;
  /** For the whole session, in time that the machine was awake. */
  timeoutSeconds: number;
  /** For a silent model. A running tool is not silence. */
  stallSeconds: number;
  signal: AbortSignal;
  onEvent(event: AgentEvent): void;
}

/** What is known of a session before its task and its lane are. */
export type SessionKind = Pick<
  AgentRequest,
  "role" | "system" | "tools" | "schema" | "provider" | "model" | "effort" | "maxTurns"
>;

export interface AgentResult {
  output: unknown;
  /** For this call alone. The engine records whatever part of it `usage` events have not reported. */
  costUsd: number;
  turns: number;
}

/** Who pays, said before anything is spent. */
export interface Account {
  payer: string;
  model?: string;
  /** Under a subscription, dollars are only notional. */
  notional: boolean;
}

/** With no model, the provider's own is meant. */
export interface Choice {
  provider: string;
  model?: string;
}

/** Runs one role once. It rejects with a `ProviderError`, or with the signal's reason. */
export interface Provider {
  run(request: AgentRequest): Promise<AgentResult>;
  /** `model` is the one that config asks for, and `inUse` names the run's providers, its own first. */
  account?(model?: string, inUse?: Choice[]): Promise<Account>;
  /** A hint that these are likely to come. It may get ready, spending nothing, and lets go of all that at `until`. */
  expect?(sessions: SessionKind[], until: AbortSignal): Promise<void>;
}

export type ProviderErrorKind =
  /** Every endpoint is rate-limited, overloaded or unreachable for now; see `retryAt`. */
  | "throttled"
  /** No endpoint can be used until a person acts: no key, revoked, no credit, unknown model. */
  | "account"
  /** The conversation is too long, or cannot be found: start a fresh one. */
  | "context"
  | "timeout"
  | "stalled"
  | "turns"
  /** It ended with no answer that fits the schema. */
  | "output"
  | "crashed";

export class ProviderError extends Error {
  override name = "ProviderError";
  readonly kind: ProviderErrorKind;
  /** Epoch milliseconds. */
  readonly retryAt: number | undefined;

  constructor(kind: ProviderErrorKind, message: string, retryAt?: number) {
    super(message);
    this.kind = kind;
    this.retryAt = retryAt;
  }
}
