import { isTable } from "../../core/json.ts";
import { unique } from "../../core/lists.ts";
import { toChecks } from "./checks.ts";
import type { SettingPath, Table } from "./file.ts";
import type { Settings } from "./schema.ts";
import type { Config, ConfigOverrides } from "./types.ts";

/** One file's settings, in Slipway's own names. */
export interface Layer {
  settings: Settings;
  where(path: SettingPath): string;
}

export type Warn = (message: string) => void;

/** Lists that every layer adds to, so that a later file cannot drop what an earlier one forbids or allows. */
const ADDITIVE = new Set([
  "allowHosts",
  "allowPorts",
  "allowRead",
  "allowWrite",
  "denyRead",
  "hideFromAgents",
  "passEnv",
  "deny",
  "sensitivePaths",
]);

export function toOverrides(settings: Settings): ConfigOverrides {
  const { checks, setup, env, prices, providers = {}, review, app, sandbox, ...rest } = settings;
  return {
    ...camelKeys(rest),
    review: camelKeys(review),
    app: camelKeys(app),
    sandbox: camelKeys(sandbox),
    // An empty list leaves them to detection: it must not be a quiet way to have no checks.
    checks: checks && Object.keys(checks).length > 0 ? toChecks(checks) : undefined,
    setup: typeof setup === "string" ? [setup] : setup,
    env: mapValues(env, String),
    providers: Object.fromEntries(
      Object.entries(providers).map(([name, given]) => [name, { agent: name, ...camelKeys(given) }]),
    ),
    prices: mapValues(prices, ({ input, output, ...cache }) => ({ input, output, ...camelKeys(cache) })),
  };
}

/** Tables merge key by key; other values replace what was there. */
export function merge(config: Config, overrides: ConfigOverrides): Config {
  const merged: Table = { ...config };
  for (const [key, value] of Object.entries(overrides)) {
    const earlier = merged[key];
    if (value !== undefined) merged[key] = isTable(value) && isTable(earlier) ? mergeTable(earlier, value) : value;
  }
  return merged as unknown as Config;
}

function mergeTable(earlier: Table, later: Table): Table {
  const changes = Object.entries(later)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => {
      const before = earlier[key];
      const adds = ADDITIVE.has(key) && Array.isArray(before) && Array.isArray(value);
      return [key, adds ? unique([...before, ...value]) : value];
    });
  return { ...earlier, ...Object.fromEntries(changes) };
}

function camelKeys(table: Table = {}): Table {
  const camel = (key: string): string => key.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [camel(key), value]));
}

function mapValues<From, To>(table: Record<string, From> | undefined, map: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(table ?? {}).map(([key, value]) => [key, map(value)]));
}
