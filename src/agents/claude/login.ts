import type { AccountInfo, SDKUserMessage } from "@anthropic-ai/claude-agent-sdk";
import type { Env } from "../../store/home.ts";
import type { Account } from "../provider.ts";
import { ISOLATED } from "./options.ts";
import { startRuntime } from "./runtime.ts";
import { baseEnv } from "./runtime-env.ts";

function accountOf({
  email,
  organization,
  subscriptionType,
  tokenSource,
  apiKeySource,
}: AccountInfo): Account | undefined {
  const signs = [email, subscriptionType, tokenSource, apiKeySource];
  if (signs.every((sign) => !sign || sign === "none")) return undefined;
  const who = [email, organization, subscriptionType].filter(Boolean).join(", ");
  return { payer: `Claude Code's login${who ? ` (${who})` : ""}`, notional: !apiKeySource || apiKeySource === "none" };
}

/** Asks the runtime who is logged in. It is given no prompt, so it calls no model. */
export async function ownLogin(env: Env): Promise<Account | undefined> {
  const silence: AsyncIterable<SDKUserMessage> = {
    [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }),
  };
  const runtime = startRuntime(silence, { ...ISOLATED, cwd: "/", env: baseEnv(env), tools: [], persistSession: false });
  try {
    return accountOf(await runtime.query.accountInfo());
  } finally {
    await runtime.stop();
  }
}
