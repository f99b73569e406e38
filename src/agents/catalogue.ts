// The agents that Slipway can run, and how a provider is made from its settings.
import { messageOf, UsageError } from "../core/errors.ts";
import type { ProviderSettings } from "../store/config/types.ts";
import type { Env } from "../store/home.ts";
import { anyAgent } from "./acp/agents.ts";
import { type ClaudeCodeOptions, ClaudeCodeProvider } from "./claude/provider.ts";
import * as drivers from "./drivers.ts";
import { loadKey, whereKeysGo } from "./endpoints/env-files.ts";
import { type Provider, ProviderError } from "./provider.ts";
import type { Driver } from "./relay/driver.ts";
import { RelayedProvider } from "./relay/provider.ts";

const OPENAI = { baseUrl: "https://api.openai.com/v1", keyEnv: "OPENAI_API_KEY" };
const GOOGLE = { baseUrl: "https://generativelanguage.googleapis.com", keyEnv: "GEMINI_API_KEY" };

const DRIVERS = new Map<string, Driver>(Object.entries(drivers));

const CLAUDE_ACCOUNT = /^(ANTHROPIC_|CLAUDE_CODE_(OAUTH_TOKEN$|USE_))/;

/** Claude Code with nothing of the user's Anthropic account, which must not reach another address. */
function claudeAt({ baseUrl, keyEnv, model }: ProviderSettings, options: ClaudeCodeOptions): Provider {
  const { env = process.env, prices, mcpServers } = options;
  const open = async (): Promise<Provider> => {
    // Without one, the runtime would send its own login.
    const key = keyEnv ? await loadKey(keyEnv, options) : "none";
    if (!key) throw new UsageError("There is no key to pay with.", whereKeysGo(keyEnv as string));
    const own: Env = {
      ...Object.fromEntries(Object.entries(env).filter(([name]) => !CLAUDE_ACCOUNT.test(name) && name !== keyEnv)),
      ANTHROPIC_BASE_URL: baseUrl,
      ANTHROPIC_API_KEY: key,
      ANTHROPIC_MODEL: model,
      ANTHROPIC_DEFAULT_HAIKU_MODEL: model,
    };
    return new ClaudeCodeProvider({ env: own, prices, mcpServers });
  };
  let opened: Promise<Provider> | undefined;
  return {
    async run(request) {
      opened ??= open();
      const claude = await opened.catch((error) => Promise.reject(new ProviderError("account", messageOf(error))));
      return claude.run(request);
    },
    async account(wanted = model) {
      opened ??= open();
      await opened;
      const address = new URL(baseUrl ?? "https://api.anthropic.com").origin;
      return { payer: `${keyEnv ?? "no key"} at ${address}`, model: wanted, notional: false };
    },
  };
}

/** Each agent is a provider by its own name, except `acp`, which is nothing without a command. */
export const BUILT_IN: Record<string, ProviderSettings> = Object.fromEntries(
  ["claude", ...DRIVERS.keys()].map((agent) => [agent, { agent }]),
);

export function takesEffort(agent: string): boolean {
  return agent === "claude" || DRIVERS.get(agent)?.takesEffort === true;
}

/** It costs nothing: each provider loads its runtime when it is first asked to run. */
export function openProvider(name: string, settings: ProviderSettings, options: ClaudeCodeOptions): Provider {
  const { agent, baseUrl, keyEnv, model, api = "chat", command = [], env } = settings;
  if (agent === "claude") return baseUrl || keyEnv ? claudeAt(settings, options) : new ClaudeCodeProvider(options);
  const driver = agent === "acp" ? anyAgent(api, command, env) : DRIVERS.get(agent);
  if (!driver) {
    throw new UsageError(
      `[providers.${name}] in your config has no agent named ${JSON.stringify(agent)}.`,
      `Set its agent to one of ${[...Object.keys(BUILT_IN), "acp"].join(", ")}.`,
    );
  }
  const vendor = driver.api === "gemini" ? GOOGLE : OPENAI;
  return new RelayedProvider({
    ...options,
    name,
    driver,
    baseUrl: baseUrl ?? vendor.baseUrl,
    // A vendor's key goes to another address only when it is named for it.
    keyEnv: keyEnv ?? (baseUrl ? undefined : vendor.keyEnv),
    model,
  });
}
