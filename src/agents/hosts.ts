import type { Provider } from "./provider.ts";

export const DEFAULT_HOST = "claude";

/** The providers that config, a role or a manifest can name. */
export type Hosts = ReadonlyMap<string, Provider>;
