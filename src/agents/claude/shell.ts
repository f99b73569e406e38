import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Env } from "../../store/home.ts";

export type McpServers = Record<string, Record<string, unknown>>;

const DROP_KEYS = "unset ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS CLAUDE_CODE_OAUTH_TOKEN";

const SCRIPTS = {
  // Left to itself, the runtime starts a login shell in the lane, outside the sandbox, and saves the user's functions
  // for the agent. A profile is slow, may hold keys, and may run the lane's files. This shell runs only what goes through
  // the prefix. The runtime accepts it under this name alone.
  bash: `#!/bin/bash -p
[[ \${!#} == *"\${CLAUDE_CODE_SHELL_PREFIX:?}"* ]] || exit 1
${DROP_KEYS}
eval "\${!#}"
`,
  // The runtime starts MCP servers through the prefix too. The user's own need their variables and the network, so they
  // stay outside the sandbox, and away from the lane's files.
  prefix: `#!/bin/bash -p
[[ $SLIPWAY_MCP_SERVER ]] || exec "$SLIPWAY_SHELL" "$1"
${DROP_KEYS}
cd && eval "exec $1"
`,
};

export async function installScripts(folder: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  for (const [name, text] of Object.entries(SCRIPTS)) {
    await writeFileAtomic(join(folder, name), text, { mode: 0o755, fsync: false });
  }
  return folder;
}

/** Sends each of the agent's commands to the confinement's shell. */
export function shellEnv(scripts: string, confinedShell: string, servers: McpServers): Record<string, string> {
  return {
    CLAUDE_CODE_SHELL: join(scripts, "bash"),
    CLAUDE_CODE_SHELL_PREFIX: Object.keys(servers).length > 0 ? join(scripts, "prefix") : confinedShell,
    SLIPWAY_SHELL: confinedShell,
  };
}

/** Marks the servers that are programs, so that the prefix can tell them from an agent's commands. */
export function markServers(servers: McpServers): McpServers {
  return Object.fromEntries(
    Object.entries(servers).map(([name, server]) => [
      name,
      server.command ? { ...server, env: { ...(server.env as Env), SLIPWAY_MCP_SERVER: "1" } } : server,
    ]),
  );
}
