import { UsageError } from "../../core/errors.ts";
import { clip } from "../../core/text.ts";
import { hashOf } from "../../store/hash.ts";
import type { Env } from "../../store/home.ts";
import { SECRET } from "./env-files.ts";

/** One way to reach a model and pay for it. */
export interface Endpoint {
  /** A hash that tells endpoints apart and reveals no key. */
  id: string;
  kind: "key" | "subscription" | "cloud" | "login";
  /** For people: the variable that holds the key, and never the key. */
  name: string;
  address: string;
  /** The only model that this endpoint is asked for. */
  model?: string;
  /** The runtime's environment, with this endpoint's key and no other. */
  env: Env;
}

const CLOUDS: Record<string, string> = {
  CLAUDE_CODE_USE_BEDROCK: "Amazon Bedrock",
  CLAUDE_CODE_USE_MANTLE: "Amazon Bedrock (Mantle)",
  CLAUDE_CODE_USE_ANTHROPIC_AWS: "Claude on AWS",
  CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD: "Claude on Google Cloud",
  CLAUDE_CODE_USE_VERTEX: "Google Vertex AI",
  CLAUDE_CODE_USE_FOUNDRY: "Microsoft Foundry",
};

const CLOUD_SECRET =
  /^(ANTHROPIC_(FOUNDRY|AWS)_(API_KEY|AUTH_TOKEN)|AWS_(BEARER_TOKEN_BEDROCK|SECRET_ACCESS_KEY|SESSION_TOKEN))$/;

/** Without the user name, path and query, any of which can hold a secret. */
function addressOf(baseUrl: string, name: string): string {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url?.protocol === "https:" || url?.protocol === "http:") return url.origin;
  throw new UsageError(`The base URL for ${name} is not a web address.`, "It must start with https:// or http://.");
}

function endpoint(kind: Endpoint["kind"], name: string, env: Env, model?: string): Endpoint {
  const baseUrl = env.ANTHROPIC_BASE_URL ?? "https://api.anthropic.com";
  const identity = JSON.stringify([kind, secretsIn(env, SECRET), baseUrl, model, env.CLAUDE_CONFIG_DIR]);
  const id = hashOf(identity, 24);
  return { id, kind, name, address: kind === "cloud" ? name : addressOf(baseUrl, name), model, env };
}

function numberedKeys(env: Env, keyless: Env): Endpoint[] {
  return Object.keys(env)
    .flatMap((name) => /^ANTHROPIC_API_KEY_(\d+)$/.exec(name)?.[1] ?? [])
    .sort((a, b) => Number(a) - Number(b))
    .map((n) => {
      const own = {
        ANTHROPIC_API_KEY: env[`ANTHROPIC_API_KEY_${n}`],
        // Other tools write it with the version, which the runtime adds itself.
        ANTHROPIC_BASE_URL: env[`ANTHROPIC_BASE_URL_${n}`]?.replace(/\/v1\/?$/, "") ?? env.ANTHROPIC_BASE_URL,
      };
      return endpoint("key", `ANTHROPIC_API_KEY_${n}`, { ...keyless, ...own }, env[`ANTHROPIC_MODEL_${n}`]);
    });
}

/** In the order in which they are tried. The runtime's own login pays only when nothing else is named. */
export function endpointsIn(env: Env): Endpoint[] {
  const keyless = Object.fromEntries(Object.entries(env).filter(([name]) => !SECRET.test(name)));
  const { ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN, CLAUDE_CODE_OAUTH_TOKEN } = env;
  const plain = { ...keyless, ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN };
  const cloud = Object.entries(CLOUDS).find(([name]) => /^(1|true|yes|on)$/i.test(env[name]?.trim() ?? ""));
  if (cloud) return [endpoint("cloud", cloud[1], plain)];

  const found = numberedKeys(env, keyless);
  if (ANTHROPIC_API_KEY || ANTHROPIC_AUTH_TOKEN) {
    found.push(endpoint("key", ANTHROPIC_API_KEY ? "ANTHROPIC_API_KEY" : "ANTHROPIC_AUTH_TOKEN", plain));
  }
  if (CLAUDE_CODE_OAUTH_TOKEN) {
    found.push(endpoint("subscription", "CLAUDE_CODE_OAUTH_TOKEN", { ...keyless, CLAUDE_CODE_OAUTH_TOKEN }));
  }
  return found.length > 0 ? found : [endpoint("login", "Claude Code's login", keyless)];
}

function secretsIn(env: Env, names: RegExp): string[] {
  return Object.entries(env).flatMap(([name, value]) => (value && names.test(name) ? [value] : []));
}

/** Text from a server or an agent as one short, plain line. A gateway's error may quote the key. */
export function safeLine(text: string, { env }: Endpoint): string {
  return lineWithout(
    [
      ...secretsIn(env, SECRET),
      ...secretsIn(env, CLOUD_SECRET),
      env.ANTHROPIC_BASE_URL?.match(/\/\/([^/]+)@/)?.[1] ?? "",
    ],
    text,
  );
}

export function lineWithout(secrets: string[], text: string): string {
  // A local server's stand-in key, such as "x", is no secret, and hiding it would garble the text.
  const hidden = secrets
    .filter((secret) => secret.length >= 6)
    .reduce((all, key) => all.replaceAll(key, "[key]"), text);
  return clip(hidden.replace(/[\s\p{Cc}]+/gu, " ").trim(), 300);
}
