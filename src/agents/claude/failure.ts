import type { SDKAPIRetryMessage, SDKAssistantMessageError, SDKResultMessage } from "@anthropic-ai/claude-agent-sdk";
import type { Refusal } from "../endpoints/cooling.ts";
import type { ProviderErrorKind } from "../provider.ts";

/** A refusal is the endpoint's, and another may do better. Any other failure is the session's own. */
export type Failure = Refusal | { kind: ProviderErrorKind; reason: string };

const ACCOUNT_ERRORS: Partial<Record<SDKAssistantMessageError, string>> = {
  authentication_failed: "the key or login was refused",
  oauth_org_not_allowed: "the organisation does not allow this login",
  account_on_hold: "the account is on hold",
  verification_required: "the account needs verification",
  billing_error: "out of credit",
  cloud_credential_error: "the cloud credentials were refused",
};

/** The runtime's own first wait is shorter than this, so a longer one is the server's `retry-after`. */
const SERVER_WAIT_MS = 1000;
/** A blip is left to the runtime, which retries with back-off and jitter, for this many tries and this long a wait. */
const BLIP_RETRIES = 2;
const BLIP_WAIT_MS = 5000;

function refusalOf(
  error: SDKAssistantMessageError | undefined,
  status: number | null | undefined,
): Refusal | undefined {
  const accountReason = error && ACCOUNT_ERRORS[status === 402 ? "billing_error" : error];
  if (accountReason) return { cause: "account", reason: accountReason };
  if (error === "model_not_found") return { cause: "model", reason: "the model was not found" };
  if (error === "overloaded" || status === 529) return { cause: "outage", reason: "overloaded" };
  if (error === "rate_limit" || status === 429) return { cause: "limit", reason: "rate-limited" };
  if (error === "server_error" || status === 408 || (status ?? 0) >= 500) {
    return { cause: "outage", reason: status ? `server error ${status}` : "unreachable" };
  }
  return undefined;
}

/** The runtime is about to wait and try again. Gives a refusal when it should not be left to. */
export function refusalOfRetry(retry: SDKAPIRetryMessage, now: number): Refusal | undefined {
  const { attempt, retry_delay_ms: wait, usage_limit: limit } = retry;
  const refusal = refusalOf(retry.error, retry.error_status) ?? { cause: "outage", reason: "unreachable" };
  if (limit) return { cause: "limit", reason: "usage limit reached", resetsAt: limit.resets_at * 1000 };
  const resetsAt = wait >= SERVER_WAIT_MS * 2 ** (attempt - 1) ? now + wait : undefined;
  if (refusal.cause === "limit") return { ...refusal, resetsAt };
  // One retry lets the runtime renew a login that has expired.
  const retries = refusal.cause === "outage" ? BLIP_RETRIES : 1;
  return attempt > retries || wait > BLIP_WAIT_MS ? { ...refusal, resetsAt } : undefined;
}

/** What the runtime said about the API before its result. */
export interface ApiSigns {
  error?: SDKAssistantMessageError;
  resetsAt?: number;
  /** Whether the request carried earlier turns, which may be what was wrong with it. */
  hasHistory: boolean;
}

export function failureOfResult(result: SDKResultMessage, signs: ApiSigns): Failure | undefined {
  if (result.subtype !== "success") {
    const reason = result.errors.join(" ") || result.subtype;
    if (result.subtype === "error_max_turns") return { kind: "turns", reason };
    if (result.subtype === "error_max_structured_output_retries") return { kind: "output", reason };
    const startup = result.startup_failure_reason;
    const unreadable = !startup && signs.hasHistory && result.num_turns === 0;
    if (startup === "resume_target_not_found" || unreadable) return { kind: "context", reason };
    return startup && startup !== "cwd_unavailable" ? { cause: "account", reason } : { kind: "crashed", reason };
  }
  if (!result.is_error) return undefined;

  // The model declined. That is no crash to ride out: the same conversation would be declined, and paid for, again.
  if (result.stop_reason === "refusal") return { kind: "output", reason: result.result };
  const tooLong = ["prompt_too_long", "blocking_limit", "rapid_refill_breaker", "image_error"];
  if (tooLong.includes(result.terminal_reason ?? "")) return { kind: "context", reason: result.result };
  const refusal = refusalOf(signs.error, result.api_error_status);
  if (refusal) {
    // No field marks a daily quota. The server's words decide only how long the limit lasts.
    const daily = refusal.cause === "limit" && /daily|per[ -]?day/i.test(result.result);
    return { ...refusal, reason: `${refusal.reason} (${result.result})`, resetsAt: signs.resetsAt, daily };
  }
  if (!result.api_error_status) return { kind: "crashed", reason: result.result };
  // An endpoint that rejects even a first request, as it does past a spending limit, will reject every task's.
  return signs.hasHistory ? { kind: "context", reason: result.result } : { cause: "model", reason: result.result };
}
