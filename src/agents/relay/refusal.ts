import { ProviderError } from "../provider.ts";

const DEFAULT_WAIT_MS = 30_000;
const TOO_LONG = /context[_ ](length|window|size)|maximum number of tokens/i;
const NO_CREDIT = /insufficient_quota|billing_hard_limit/;
/** Gemini says this with a 400. */
const BAD_KEY = /API_KEY_INVALID/;

export interface Refused {
  /** Undefined when the server could not be reached, or failed in the middle of a reply. */
  status?: number;
  retryAfter?: string | null;
  text: string;
}

export function isOutage({ status }: Refused): boolean {
  return status === undefined || status === 408 || status >= 500;
}

/** `retry-after` is seconds or a date. Gemini puts the wait in the body. */
function retryAt({ retryAfter, text }: Refused, now: number): number {
  const wait = retryAfter ?? /"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1] ?? "";
  const at = /^[\d.]+$/.test(wait) ? now + 1000 * Number(wait) : Date.parse(wait);
  return Number.isFinite(at) ? Math.max(at, now + 1000) : now + DEFAULT_WAIT_MS;
}

/** `hasHistory` says whether the request carried earlier turns, which may be what was wrong with it. */
export function errorOf(refused: Refused, address: string, hasHistory: boolean, now = Date.now()): ProviderError {
  const { status, text } = refused;
  const message = `${address} ${status ? `answered ${status}` : "failed"}: ${text}`;
  if ([401, 402, 403, 404].includes(status ?? 0) || NO_CREDIT.test(text) || BAD_KEY.test(text)) {
    return new ProviderError("account", message);
  }
  if (status !== 429 && (status === 413 || TOO_LONG.test(text))) return new ProviderError("context", message);
  if (status === 429 || isOutage(refused)) return new ProviderError("throttled", message, retryAt(refused, now));
  return new ProviderError(hasHistory ? "context" : "account", message);
}
