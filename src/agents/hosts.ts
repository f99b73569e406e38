// The providers that a manifest can name. Another host is one file, and one line here.
import { type ClaudeCodeOptions, ClaudeCodeProvider } from "./claude/provider.ts";
import type { Provider } from "./provider.ts";

export const DEFAULT_HOST = "claude";

const HOSTS: Record<string, (options: ClaudeCodeOptions) => Provider> = {
  claude: (options) => new ClaudeCodeProvider(options),
};

export type Hosts = ReadonlyMap<string, Provider>;

/** Making a provider must cost nothing: each loads its runtime when it is first asked to run. `given` ones win. */
export function openHosts(options: ClaudeCodeOptions, given: Record<string, Provider | undefined> = {}): Hosts {
  const hosts = new Map(Object.entries(HOSTS).map(([name, open]) => [name, open(options)]));
  for (const [name, provider] of Object.entries(given)) if (provider) hosts.set(name, provider);
  return hosts;
}
