// Which provider runs a role, and which stands in when it cannot.

import { UsageError } from "../core/errors.ts";
import { unique } from "../core/lists.ts";
import type { Role } from "../core/role.ts";
import { DEFAULT_PROVIDER } from "../store/config/defaults.ts";
import type { Config } from "../store/config/types.ts";
import { BUILT_IN, openProvider } from "./catalogue.ts";
import type { ClaudeCodeOptions } from "./claude/provider.ts";
import {
  type Account,
  type AgentRequest,
  type AgentResult,
  type Choice,
  type Provider,
  ProviderError,
  type SessionKind,
} from "./provider.ts";
import { standIn } from "./stand-in.ts";

/** `model` and `stronger_model` name models of the run's provider, so a role on another does not get them. */
export function choose(config: Config, role: Role, stronger?: string): Choice {
  const provider = config.roleProviders[role.name] ?? role.provider ?? config.provider;
  const own = config.models[role.name] ?? role.model;
  return { provider, model: provider === config.provider ? (stronger ?? own ?? config.model) : own };
}

/** Each once, the run's own first. One has a model here only if no role leaves the model to it. */
export function providersInUse(config: Config, roles: Record<string, Role>): Choice[] {
  const models = new Map([[config.provider, config.model]]);
  for (const { provider, model } of Object.values(roles).map((role) => choose(config, role))) {
    if (!models.has(provider) || model === undefined) models.set(provider, model);
  }
  return [...models].map(([provider, model]) => ({ provider, model }));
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
      const run = (asked: AgentRequest): Promise<AgentResult> => this.#runOn(name, asked);
      const asked = name === first ? request : { ...request, model: undefined };
      const reason = refusals[0]?.message;
      try {
        if (reason === undefined) return await run(asked);
        return await standIn({ seat: request.role, from: first, to: name, reason }, asked, run);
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

  async account(model?: string, inUse: Choice[] = [{ provider: this.#config.provider, model }]): Promise<Account> {
    const accounts = await Promise.all(inUse.map((choice, index) => this.#accountOf(choice, index > 0)));
    const [first] = accounts as [Account];
    const payer = accounts.map((account) => account.payer).join(" and ");
    return { ...first, payer, notional: accounts.every(({ notional }) => notional) };
  }

  async expect(sessions: SessionKind[], until: AbortSignal): Promise<void> {
    const hints = [...this.#providers].map(([name, serving]) => {
      const own = sessions.filter(({ provider = this.#config.provider }) => provider === name);
      const kinds = own.map((kind) => ({ ...kind, model: this.#model(name, kind.model) }));
      return kinds.length > 0 && serving.expect?.(kinds, until);
    });
    await Promise.all(hints);
  }

  #runOn(name: string, request: AgentRequest): Promise<AgentResult> {
    const prefix = prefixOf(name);
    return this.#named(name).run({
      ...request,
      model: this.#model(name, request.model),
      resume: request.resume?.slice(prefix.length),
      onEvent: (event) => request.onEvent(event.type === "session" ? { ...event, id: prefix + event.id } : event),
    });
  }

  /** All that may pay for a provider's roles. It is enough that one can. */
  async #accountOf({ provider: first, model }: Choice, isNamed: boolean): Promise<Account> {
    const found = await Promise.allSettled(
      this.#chain(first).map((name) =>
        this.#named(name).account?.(this.#model(name, name === first ? model : undefined)),
      ),
    );
    const ready = found.flatMap((result) => (result.status === "fulfilled" && result.value ? [result.value] : []));
    const own = found[0];
    if (!ready[0]) {
      if (own?.status === "rejected") throw own.reason;
      return { payer: `${first}'s account`, notional: false };
    }
    const payer = ready.map((account) => account.payer).join(", then ");
    if (own?.status === "rejected")
      return { ...ready[0], payer: `${payer} (in place of ${first}, which is not ready)` };
    return { ...ready[0], payer: isNamed ? `${payer} (${first})` : payer };
  }

  #chain(first: string): string[] {
    const chain = unique([first, ...(this.#config.providers[first]?.fallback ?? [])]);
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
