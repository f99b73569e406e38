/** Why an endpoint did not serve a request. */
export interface Refusal {
  /** A `limit` and an `outage` pass with time. An `account` or a `model` needs a person. */
  cause: "limit" | "outage" | "account" | "model";
  reason: string;
  /** The server's own time, in epoch milliseconds. */
  resetsAt?: number;
  daily?: boolean;
}

export interface Cooling {
  cause: Refusal["cause"];
  reason: string;
  until: number;
  /** Refusals in a row. */
  strikes: number;
  /** The server named no time, so `until` is a guess. */
  guessed: boolean;
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const DAY = 24 * 60 * MINUTE;

function endOf(refusal: Refusal, strikes: number, now: number, random: number): number {
  if (refusal.resetsAt !== undefined && refusal.resetsAt > now) return refusal.resetsAt;
  if (refusal.daily) return (Math.floor(now / DAY) + 1) * DAY;
  const growth = 2 ** (strikes - 1);
  if (refusal.cause === "limit") return now + Math.min(MINUTE * growth, 60 * MINUTE);
  return now + Math.round(Math.min(4 * SECOND * growth, 5 * MINUTE) * (0.5 + random / 2));
}

/** `random` is in [0, 1). Lanes that meet the same refusal together count as one strike. */
export function coolingAfter(refusal: Refusal, earlier: Cooling | undefined, now: number, random: number): Cooling {
  const stillCooling = earlier !== undefined && earlier.until > now;
  const repeats = earlier?.cause === refusal.cause && now - earlier.until < DAY ? earlier.strikes : 0;
  const strikes = stillCooling ? Math.max(1, repeats) : repeats + 1;
  const { cause, reason } = refusal;
  const until = endOf(refusal, strikes, now, random);
  if (stillCooling && earlier.until >= until) return earlier;
  return { cause, reason, until, strikes, guessed: refusal.resetsAt === undefined };
}
