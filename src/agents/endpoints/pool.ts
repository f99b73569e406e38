import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { parseJson } from "../../core/json.ts";
import { textIn } from "../../store/files.ts";
import { ProviderError } from "../provider.ts";
import { type Cooling, coolingAfter, type Refusal } from "./cooling.ts";
import type { Endpoint } from "./endpoint.ts";

/** How long an endpoint that needs a person, or fell silent, is passed over while others can do the work. */
const SET_ASIDE_MS = 10 * 60_000;

function needsPerson({ cause }: Refusal): boolean {
  return cause === "account" || cause === "model";
}

/** Chooses the endpoint for each session. Cooling is kept on disk, so all runs and restarts share it. */
export class EndpointPool {
  readonly endpoints: Endpoint[];
  readonly #folder: string;
  /** Kept in memory only: once a person has added credit, the next start must try again. */
  readonly #setAside = new Map<string, Refusal & { until: number }>();
  readonly #silentAt = new Map<Endpoint, number>();

  constructor(endpoints: Endpoint[], folder: string) {
    this.endpoints = endpoints;
    this.#folder = folder;
  }

  /** The first one that is ready, and not among those that have just refused. Throws `throttled` or `account`. */
  pick(model: string | undefined, tried: ReadonlyMap<Endpoint, Refusal>): Endpoint {
    const now = Date.now();
    const reasons: string[] = [];
    let retryAt = Number.POSITIVE_INFINITY;
    const silence = (endpoint: Endpoint): number => Math.max(this.#silentAt.get(endpoint) ?? 0, now - SET_ASIDE_MS);
    for (const endpoint of this.endpoints.toSorted((a, b) => silence(a) - silence(b))) {
      const cooling = this.#cooling(endpoint);
      const known = [this.#setAside.get(endpoint.id), this.#setAside.get(`${endpoint.id} ${model}`), cooling];
      const obstacle = tried.get(endpoint) ?? known.find((entry) => entry && entry.until > now);
      if (!obstacle) return endpoint;
      if (!needsPerson(obstacle)) retryAt = Math.min(retryAt, cooling?.until ?? now);
      reasons.push(`${endpoint.name}: ${obstacle.reason}`);
    }
    if (Number.isFinite(retryAt)) throw new ProviderError("throttled", reasons.join("; "), retryAt);
    this.#setAside.clear();
    throw new ProviderError("account", reasons.join("; "));
  }

  refused(endpoint: Endpoint, model: string | undefined, refusal: Refusal): void {
    const now = Date.now();
    if (needsPerson(refusal)) {
      const key = refusal.cause === "model" ? `${endpoint.id} ${model}` : endpoint.id;
      this.#setAside.set(key, { ...refusal, until: now + SET_ASIDE_MS });
      return;
    }
    const cooling = coolingAfter(refusal, this.#cooling(endpoint), now, Math.random());
    mkdirSync(this.#folder, { recursive: true });
    writeFileAtomic.sync(this.#file(endpoint), JSON.stringify(cooling));
  }

  /** It goes to the back of the line for a while. Silence is no refusal, so it is still used when no other can be. */
  fellSilent(endpoint: Endpoint): void {
    this.#silentAt.set(endpoint, Date.now());
  }

  /** Forgets old strikes. A reply to a request that was sent before a limit began does not lift it. */
  served(endpoint: Endpoint): void {
    const cooling = this.#cooling(endpoint);
    if (cooling && cooling.until <= Date.now()) rmSync(this.#file(endpoint), { force: true });
  }

  /** Whether its last word was a limit with no reset time. */
  hasOpenLimit(endpoint: Endpoint): boolean {
    const cooling = this.#cooling(endpoint);
    return cooling?.cause === "limit" && cooling.guessed;
  }

  #file(endpoint: Endpoint): string {
    return join(this.#folder, `${endpoint.id}.json`);
  }

  #cooling(endpoint: Endpoint): Cooling | undefined {
    // It may be missing or damaged: the server will say again if there is still a limit.
    return parseJson(textIn(this.#file(endpoint)));
  }
}
