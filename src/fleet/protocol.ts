// What a coordinator and its workers say to each other.
import { ProviderError, type ProviderErrorKind } from "../agents/provider.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import type { RunState } from "../core/state.ts";
import type { Step } from "../core/steps.ts";
import { SetupError } from "../workspace/lanes/setup-error.ts";
import type { SharedSettings } from "./settings.ts";

export const DEFAULT_QUEUE = "slipway";

/** Checks have a queue of their own, so that the merge queue never waits behind developers. */
export function checksQueue(taskQueue: string): string {
  return `${taskQueue}-checks`;
}

/** Through Temporal: where a parcel is on the git remote. */
export interface Ticket {
  /** The workflow's id. */
  job: string;
  ref: string;
  commit: string;
  /** Slipway's. */
  version: string;
}

export interface Assignment {
  ticket: Ticket;
  taskQueue: string;
  silenceSeconds: number;
}

/** Through Temporal, while a step runs. */
export interface Report {
  worker: string;
  attempt: number;
  sandbox: boolean;
  /** Once the step has come to call a model. */
  payer?: string;
  happenings: Happening[];
}

/** Through git. */
export interface Job {
  /** With none, the worker only says whether it has the hosts that the manifest names. */
  step?: Step;
  state: RunState;
  settings: SharedSettings;
  /** A developer's edits so far. */
  work?: string;
}

/** Through git. With neither `results` nor `failure`, the step was stopped. */
export interface Return {
  results?: Happening[];
  failure?: Failure;
  work?: string;
  /** The worker's stand-in for the run's folder, which paths in the results begin with. */
  dir: string;
}

export interface Failure {
  message: string;
  kind?: ProviderErrorKind | "usage";
  retryAt?: number;
}

export function toFailure(error: unknown, worker: string): Failure {
  const message = `On worker ${worker}: ${messageOf(error)}`;
  if (error instanceof ProviderError) return { message, kind: error.kind, retryAt: error.retryAt };
  return { message, kind: error instanceof UsageError || error instanceof SetupError ? "usage" : undefined };
}

export function fromFailure({ message, kind, retryAt }: Failure): Error {
  if (kind === "usage") return new UsageError(message);
  return kind ? new ProviderError(kind, message, retryAt) : new Error(message);
}
