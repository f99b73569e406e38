import { join } from "node:path";
import { UsageError } from "../../core/errors.ts";
import type { Price } from "../../store/config/types.ts";
import { stateHome } from "../../store/home.ts";
import { type Endpoint, endpointsIn } from "../endpoints/endpoint.ts";
import { type EnvSources, howToPay, loadEnv } from "../endpoints/env-files.ts";
import { EndpointPool } from "../endpoints/pool.ts";
import type { Account, AgentRequest, AgentResult, Provider } from "../provider.ts";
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
  #scripts: Promise<string> | undefined;

  constructor(options: ClaudeCodeOptions = {}) {
    this.#options = options;
  }

  async run(request: AgentRequest): Promise<AgentResult> {
    const { env, prices = {}, mcpServers = {} } = this.#options;
    this.#scripts ??= installScripts(join(stateHome(env), "runtime"));
    const [pool, scripts, { converse }] = await Promise.all([
      this.#endpoints(),
      this.#scripts,
      import("./conversation.ts"),
    ]);
    return converse(request, { pool, scripts, prices, mcpServers });
  }

  async account(wanted?: string): Promise<Account> {
    const [first, ...others] = (await this.#endpoints()).endpoints as [Endpoint, ...Endpoint[]];
    // A session follows, so the SDK loads while the baseline's commands run. `run` meets any failure.
    import("./conversation.ts").catch(() => {});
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

  #endpoints(): Promise<EndpointPool> {
    this.#pool ??= loadEnv(this.#options).then(
      (env) => new EndpointPool(endpointsIn(env), join(stateHome(env), "endpoints")),
    );
    return this.#pool;
  }
}
