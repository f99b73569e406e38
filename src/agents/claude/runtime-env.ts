import { delimiter, isAbsolute } from "node:path";
import type { Env } from "../../store/home.ts";
import { attribution } from "../attribution.ts";
import type { AgentRequest } from "../provider.ts";

/** A tracker's key, or set by a Claude Code session that started Slipway, or able to load code or turn the guard off. */
const NOT_INHERITED =
  /^(LINEAR_API_KEY|(GH|GITHUB)(_ENTERPRISE)?_TOKEN|CLAUDECODE|CLAUDE_ENV_FILE|BASH_ENV|ENV|BUN_OPTIONS|CLAUDE_CODE_(SIMPLE|ENTRYPOINT|SSE_PORT|SESSION_ID|SKIP_PROMPT_HISTORY|RETRY_WATCHDOG|MAX_RETRIES|SHELL.*|PLUGIN.*)|SLIPWAY_MCP_SERVER)$/;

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

function headersFor(request: AgentRequest, usersOwn: string | undefined): string {
  const ours = Object.entries(attribution(request)).map(([name, value]) => `${name}: ${value}`);
  return [usersOwn?.trim(), ...ours].filter(Boolean).join("\n");
}

/**
 * The runtime gives a refusal's reset time only when it means to wait for it, and the server's words only when it gives
 * up. So it is told to wait, unless `wantsWords`.
 */
export function endpointEnv(env: Env, wantsWords: boolean): Env {
  return {
    ...baseEnv(env),
    ...(wantsWords ? { CLAUDE_CODE_MAX_RETRIES: "0" } : { CLAUDE_CODE_RETRY_WATCHDOG: "1" }),
  };
}

/** The runtime reads these as it needs them, so they can be set after it has started. */
export function sessionEnv(request: AgentRequest, env: Env): Record<string, string> {
  return {
    ANTHROPIC_CUSTOM_HEADERS: headersFor(request, env.ANTHROPIC_CUSTOM_HEADERS),
    CLAUDE_CODE_TMPDIR: request.confinement.tmp,
  };
}
