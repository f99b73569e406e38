import { mkdir } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Env } from "../endpoints/env-files.ts";
import type { AgentRequest } from "../provider.ts";

/** Set by a Claude Code session that started Slipway, or able to load code or turn the guard off. */
const NOT_INHERITED =
  /^(CLAUDECODE|CLAUDE_ENV_FILE|BASH_ENV|ENV|BUN_OPTIONS|CLAUDE_CODE_(SIMPLE|ENTRYPOINT|SSE_PORT|SESSION_ID|SKIP_PROMPT_HISTORY|RETRY_WATCHDOG|MAX_RETRIES|SHELL.*|PLUGIN.*))$/;

const TURNED_OFF = [
  // Each of these would load or run something that Slipway did not choose.
  "AUTO_MEMORY",
  "CLAUDE_MDS",
  "BUNDLED_SKILLS",
  "BACKGROUND_TASKS",
  "CRON",
  "IN_PROCESS_SHELL_READS",
  "SHELL_HEAD_START",
  // Each of these costs tokens for what the prompt already says, or for what an agent here never does.
  "ATTACHMENTS",
  "ENVIRONMENT_INFO",
  "GIT_INSTRUCTIONS",
];

/** The user's own values win over these. */
const DEFAULTS: Env = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  ENABLE_TOOL_SEARCH: "false",
  BASH_MAX_TIMEOUT_MS: String(30 * 60_000),
};

const GATE = `#!/bin/bash -p
# Slipway gives this to the Claude runtime as its shell. It runs only what goes through the sandbox.
for command do :; done
case $command in *"\${CLAUDE_CODE_SHELL_PREFIX:?}"*) ;; *) exit 1 ;; esac
unset ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS CLAUDE_CODE_OAUTH_TOKEN
eval "$command"
`;

/**
 * Left to itself, the runtime starts a login shell in the lane, outside the sandbox, and saves the user's functions for
 * the agent's commands. A profile is slow, may hold keys, and may run the lane's files. This shell declines to do that.
 */
export async function installShellGate(folder: string): Promise<string> {
  // The runtime accepts only a shell with this name.
  const file = join(folder, "bash");
  await mkdir(folder, { recursive: true });
  await writeFileAtomic(file, GATE, { mode: 0o755, fsync: false });
  return file;
}

export function baseEnv(env: Env): Env {
  const path = (env.PATH ?? process.env.PATH ?? "").split(delimiter);
  return {
    ...DEFAULTS,
    // It opens the system prompt and differs in every session, which spoils a gateway's cache.
    ...(env.ANTHROPIC_API_KEY || env.ANTHROPIC_AUTH_TOKEN ? { CLAUDE_CODE_ATTRIBUTION_HEADER: "0" } : {}),
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !NOT_INHERITED.test(name))),
    ...Object.fromEntries(TURNED_OFF.map((feature) => [`CLAUDE_CODE_DISABLE_${feature}`, "1"])),
    // A relative entry would find an agent's file when the runtime looks for git or ripgrep.
    PATH: path.filter((entry) => isAbsolute(entry)).join(delimiter),
    ENABLE_CLAUDEAI_MCP_SERVERS: "false",
    CLAUDE_CODE_STARTUP_FAILURE_RESULTS: "1",
    CLAUDE_CODE_EAGER_FLUSH: "1",
  };
}

function headersFor({ role, task }: AgentRequest, usersOwn: string | undefined): string {
  // The round trip through bytes replaces half a surrogate pair, which cannot be encoded.
  const line = (name: string, value: string): string =>
    `x-slipway-${name}: ${encodeURIComponent(Buffer.from(value.slice(0, 200)).toString())}`;
  return [usersOwn?.trim(), line("role", role), task && line("task", task)].filter(Boolean).join("\n");
}

/**
 * The runtime gives a refusal's reset time only when it means to wait for it, and the server's words only when it gives
 * up. So it is told to wait, unless `wantsWords`.
 */
export function sessionEnv(request: AgentRequest, env: Env, shellGate: string, wantsWords: boolean): Env {
  return {
    ...baseEnv(env),
    ...(wantsWords ? { CLAUDE_CODE_MAX_RETRIES: "0" } : { CLAUDE_CODE_RETRY_WATCHDOG: "1" }),
    ANTHROPIC_CUSTOM_HEADERS: headersFor(request, env.ANTHROPIC_CUSTOM_HEADERS),
    CLAUDE_CODE_SHELL: shellGate,
    CLAUDE_CODE_SHELL_PREFIX: request.confinement.shell,
    CLAUDE_CODE_TMPDIR: request.confinement.tmp,
  };
}
