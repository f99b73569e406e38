import { messageOf, UsageError } from "../../core/errors.ts";
import type { Price } from "../../store/config/types.ts";
import { requireOptional } from "../../store/optional.ts";
import { lineWithout } from "../endpoints/endpoint.ts";
import { type EnvSources, loadKey, whereKeysGo } from "../endpoints/env-files.ts";
import {
  type Account,
  type AgentEvent,
  type AgentRequest,
  type AgentResult,
  type Provider,
  ProviderError,
} from "../provider.ts";
import type { Driver } from "./driver.ts";

export interface RelayedOptions extends EnvSources {
  /** What config calls it. */
  name: string;
  driver: Driver;
  baseUrl: string;
  /** The variable that holds the key. A local server may need none. */
  keyEnv?: string;
  /** For a request that names none. */
  model?: string;
  prices?: Record<string, Price>;
}

/**
 * Runs roles on an agent that is trusted with nothing. It runs in quarters of its own with a stand-in key, and both its
 * model and its tools are served by Slipway, which is where every limit is kept.
 */
export class RelayedProvider implements Provider {
  readonly #options: RelayedOptions;
  #loadedKey: Promise<string | undefined> | undefined;

  constructor(options: RelayedOptions) {
    this.#options = options;
  }

  async run(request: AgentRequest): Promise<AgentResult> {
    const { name, driver, baseUrl, prices = {}, env = process.env } = this.#options;
    const { model } = await this.account(request.model).catch((error) => {
      throw new ProviderError("account", messageOf(error));
    });
    const [{ converse }, { WIRES }] = await Promise.all([import("./session.ts"), import("./wires.ts")]);
    const key = await this.#key();
    const safe = (text: string): string => lineWithout([key ?? ""], text);
    const onEvent = (event: AgentEvent): void =>
      request.onEvent(event.type === "activity" ? { ...event, text: safe(event.text) } : event);
    const setup = { name, driver, upstream: { wire: WIRES[driver.api], baseUrl, key, prices, env } };
    try {
      return await converse({ ...request, model, onEvent }, setup);
    } catch (error) {
      if (error instanceof ProviderError) error.message = safe(error.message);
      throw error;
    }
  }

  async account(wanted?: string): Promise<Account> {
    const { name, driver, baseUrl, keyEnv } = this.#options;
    const model = wanted ?? this.#options.model;
    requireOptional(driver.packages);
    if (keyEnv && !(await this.#key())) {
      throw new UsageError(
        `There is no key to pay for ${name} with.`,
        `${whereKeysGo(keyEnv)} The agent's own login is not used: it would have to enter the sandbox.`,
      );
    }
    if (driver.needsModel && !model) {
      throw new UsageError(
        `${name} has no default model.`,
        `Give each of its roles one, or set model in [providers.${name}] in your own config.`,
      );
    }
    return { payer: `${keyEnv ?? "no key"} at ${new URL(baseUrl).origin}`, model, notional: false };
  }

  async #key(): Promise<string | undefined> {
    const { keyEnv } = this.#options;
    if (keyEnv) this.#loadedKey ??= loadKey(keyEnv, this.#options);
    return this.#loadedKey;
  }
}
