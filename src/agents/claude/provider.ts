import { join } from "node:path";
import { UsageError } from "../../core/errors.ts";
import type { Price } from "../../store/config/types.ts";
import { stateHome } from "../../store/home.ts";
import { type Endpoint, endpointsIn } from "../endpoints/endpoint.ts";
import { type EnvSources, howToPay, loadEnv } from "../endpoints/env-files.ts";
import { EndpointPool } from "../endpoints/pool.ts";
import type { Account, AgentRequest, AgentResult, Provider, SessionKind } from "../provider.ts";
import type { Setup } from "./launch.ts";
import { installScripts, type McpServers } from "./shell.ts";

export interface ClaudeCodeOptions extends EnvSources {
  /** By model name. They override the list prices. */
  prices?: Record<string, Price>;
  /** In Claude Code's format. They go to the roles that have Bash. */
  mcpServers?: McpServers;
}

/** Runs roles on the Claude Agent SDK, which is imported only once it is needed. */
export class ClaudeCodeProvider implements Provider {
  readonly #options: ClaudeCodeOptions;
  #pool: Promise<EndpointPool> | undefined;
  #setup: Promise<Setup> | undefined;

  constructor(options: ClaudeCodeOptions = {}) {
    this.#options = options;
  }

  async run(request: AgentRequest): Promise<AgentResult> {
    const [setup, { converse }] = await Promise.all([this.#setUp(), import("./conversation.ts")]);
    return converse(request, setup);
  }

  async expect(sessions: SessionKind[], until: AbortSignal): Promise<void> {
    const [setup, { launchAhead }] = await Promise.all([this.#setUp(), import("./launch.ts")]);
    launchAhead(sessions, until, setup);
  }

  async account(wanted?: string): Promise<Account> {
    const [first, ...others] = (await this.#endpoints()).endpoints as [Endpoint, ...Endpoint[]];
    const model = first.model ?? wanted ?? first.env.ANTHROPIC_MODEL;
    if (first.kind !== "login") {
      const payer = [first, ...others].map(({ kind, name, address }) =>
        kind === "cloud" ? name : `${name} at ${address}`,
      );
      return { payer: payer.join(", then "), model, notional: first.kind === "subscription" };
    }
    const { ownLogin } = await import("./login.ts");
    const login = await ownLogin(first.env);
    if (!login) throw new UsageError("There is no API key or login to pay with.", await howToPay(this.#options.root));
    return { ...login, model };
  }

  #setUp(): Promise<Setup> {
    const { env, prices = {}, mcpServers = {} } = this.#options;
    this.#setup ??= Promise.all([
      this.#endpoints(),
      installScripts(join(stateHome(env), "runtime")),
      import("./spares.ts"),
    ]).then(([pool, scripts, { Spares }]) => ({ pool, scripts, spares: new Spares(scripts), prices, mcpServers }));
    return this.#setup;
  }

  #endpoints(): Promise<EndpointPool> {
    this.#pool ??= loadEnv(this.#options).then(
      (env) => new EndpointPool(endpointsIn(env), join(stateHome(env), "endpoints")),
    );
    return this.#pool;
  }
}
