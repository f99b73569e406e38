// Who may use one launch of the dashboard.
import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stateHome } from "../store/home.ts";

/** A browser wakes a hidden tab about once a minute. */
const HANDOVER_MS = 3 * 60_000;

export class Access {
  readonly token = secret();
  /** Public. It names this launch, so that a proof made for it is worth nothing to the next. */
  readonly launch = secret();
  /**
   * An open page keeps this in memory and never sends it. After a restart it proves that it has it, and so gets the
   * new token. An old link cannot do that, and nor can whoever listened on the port in between.
   */
  readonly handoverKey = secret();
  readonly #port: number;
  readonly #earlierKey: string | undefined;
  readonly #startedAt = Date.now();
  #ticket: string | undefined;

  constructor(port: number) {
    const folder = join(stateHome(), "dashboard");
    const path = join(folder, `${port}.key`);
    this.#port = port;
    this.#earlierKey = existsSync(path) ? readFileSync(path, "utf8") : undefined;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(path, this.handoverKey, { mode: 0o600 });
  }

  /** A name that resolves to this machine is not enough: any site can make its own name do that. */
  isOwnHost(host: string | undefined): boolean {
    return ["127.0.0.1", "localhost"].some((name) => host === new URL(`http://${name}:${this.#port}`).host);
  }

  admits(token: string | undefined): boolean {
    return matches(token, this.token);
  }

  /** For the command that opens the browser, whose arguments other users can read. It works once. */
  newTicket(): string {
    this.#ticket = secret();
    return this.#ticket;
  }

  redeems(ticket: string | undefined): boolean {
    if (!this.#ticket || !matches(ticket, this.#ticket)) return false;
    this.#ticket = undefined;
    return true;
  }

  handsOverTo(proof: string | undefined): boolean {
    if (!this.#earlierKey || Date.now() - this.#startedAt > HANDOVER_MS) return false;
    return matches(proof, createHmac("sha256", this.#earlierKey).update(`${this.#port}:${this.launch}`).digest("hex"));
  }
}

function secret(): string {
  return randomBytes(24).toString("base64url");
}

function matches(given: string | undefined, expected: string): boolean {
  const [a, b] = [Buffer.from(given ?? ""), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}
