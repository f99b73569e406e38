// Which provider runs a role, and which stands in when it cannot.
import { UsageError } from "../core/errors.ts";
import type { Role } from "../core/role.ts";
import { DEFAULT_PROVIDER } from "../store/config/defaults.ts";
import type { Config } from "../store/config/types.ts";
import { BUILT_IN, openProvider } from "./catalogue.ts";
import type { ClaudeCodeOptions } from "./claude/provider.ts";
import {
  type Account,
  type AgentEvent,
  type AgentRequest,
  type AgentResult,
  type Provider,
  ProviderError,
  type SessionKind,
} from "./provider.ts";

/** `model` and `stronger_model` name models of the run's provider, so a role on another does not get them. */
export function choose(config: Config, role: Role, stronger?: string): { provider: string; model?: string } {
  const provider = config.roleProviders[role.name] ?? role.provider ?? config.provider;
  const own = config.models[role.name] ?? role.model;
  return { provider, model: provider === config.provider ? (stronger ?? own ?? config.model) : own };
}

/** The run's own comes first. */
export function providersInUse(config: Config, roles: Record<string, Role>): string[] {
  return [...new Set([config.provider, ...Object.values(roles).map((role) => choose(config, role).provider)])];
}

/** A session can be resumed only where it began, so its id names any provider but the default. */
function prefixOf(name: string): string {
  return name === DEFAULT_PROVIDER ? "" : `${name}:`;
}

function ownerOf(session: string): string {
  return /^([\w-]+):/.exec(session)?.[1] ?? DEFAULT_PROVIDER;
}

/** Those that config, a role or a manifest can name. */
type Providers = ReadonlyMap<string, Provider>;

/** Gives each request to the provider that it names. It falls back only to those that the user declared. */
export class Router implements Provider {
  readonly #providers: Providers;
  readonly #config: Pick<Config, "provider" | "providers">;

  constructor(providers: Providers, config: Pick<Config, "provider" | "providers">) {
    this.#providers = providers;
    this.#config = config;
  }

  async run(request: AgentRequest): Promise<AgentResult> {
    const { provider: first = this.#config.provider, resume } = request;
    const chain = this.#chain(first);
    const names = resume === undefined ? chain : chain.filter((name) => name === ownerOf(resume));
    const refusals: ProviderError[] = [];
    for (const name of names) {
      const prefix = prefixOf(name);
      const onEvent = (event: AgentEvent): void =>
        request.onEvent(event.type === "session" ? { ...event, id: prefix + event.id } : event);
      const model = this.#model(name, name === first ? request.model : undefined);
      try {
        return await this.#named(name).run({ ...request, model, resume: resume?.slice(prefix.length), onEvent });
      } catch (error) {
        const isRefusal = error instanceof ProviderError && (error.kind === "throttled" || error.kind === "account");
        if (!isRefusal || chain.length === 1) throw error;
        refusals.push(error);
        request.onEvent({ type: "activity", text: `${name}: ${error.message}` });
      }
    }
    // Starting afresh lets another provider take over.
    if (resume !== undefined)
      throw new ProviderError("context", `The conversation on ${ownerOf(resume)} cannot go on.`);
    const soonest = (error: ProviderError): number =>
      error.kind === "throttled" ? (error.retryAt ?? 0) : Number.MAX_VALUE;
    throw refusals.toSorted((a, b) => soonest(a) - soonest(b))[0];
  }

  async account(model?: string, inUse: string[] = [this.#config.provider]): Promise<Account> {
    const accounts = await Promise.all(
      inUse.map((name, index) => this.#accountOf(name, index === 0 ? model : undefined)),
    );
    const [first] = accounts as [Account];
    const payers = accounts.map(({ payer }, index) => (index === 0 ? payer : `${payer} (${inUse[index]})`));
    return { ...first, payer: payers.join(" and "), notional: accounts.every(({ notional }) => notional) };
  }

  async expect(sessions: SessionKind[], until: AbortSignal): Promise<void> {
    const hints = [...this.#providers].map(([name, serving]) => {
      const own = sessions.filter(({ provider = this.#config.provider }) => provider === name);
      const kinds = own.map((kind) => ({ ...kind, model: this.#model(name, kind.model) }));
      return kinds.length > 0 && serving.expect?.(kinds, until);
    });
    await Promise.all(hints);
  }

  /** All that may pay for a provider's roles. It is enough that one can. */
  async #accountOf(first: string, model: string | undefined): Promise<Account> {
    const found = await Promise.allSettled(
      this.#chain(first).map((name) =>
        this.#named(name).account?.(this.#model(name, name === first ? model : undefined)),
      ),
    );
    const ready = found.flatMap((result) => (result.status === "fulfilled" && result.value ? [result.value] : []));
    if (ready[0]) return { ...ready[0], payer: ready.map(({ payer }) => payer).join(", then ") };
    if (found[0]?.status === "rejected") throw found[0].reason;
    return { payer: `${first}'s account`, notional: false };
  }

  #chain(first: string): string[] {
    const chain = [...new Set([first, ...(this.#config.providers[first]?.fallback ?? [])])];
    for (const name of chain) this.#named(name);
    return chain;
  }

  #model(name: string, wanted: string | undefined): string | undefined {
    return wanted ?? this.#config.providers[name]?.model;
  }

  #named(name: string): Provider {
    const provider = this.#providers.get(name);
    if (provider) return provider;
    throw new UsageError(
      `There is no provider named ${JSON.stringify(name)}.`,
      `Use one of ${[...this.#providers.keys()].join(", ")}, or describe it under [providers] in your own config.`,
    );
  }
}

type Keys = Pick<ClaudeCodeOptions, "root" | "envFile" | "env">;

/** The built-in providers, and those of the user's own config. */
export function providersFor({ prices, mcpServers, providers }: Config, keys: Keys): Providers {
  const options = { ...keys, prices, mcpServers };
  const known = Object.entries({ ...BUILT_IN, ...providers });
  return new Map(known.map(([name, settings]) => [name, openProvider(name, settings, options)]));
}

export function routerFor(config: Config, keys: Keys): Router {
  return new Router(providersFor(config, keys), config);
}
