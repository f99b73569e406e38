// How each agent that speaks the Agent Client Protocol is pointed at the relay, with its own tools and traffic off.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { paragraphs } from "../../core/prompt-parts.ts";
import { programIn, requireOptional } from "../../store/optional.ts";
import type { Driver, Launch } from "../relay/driver.ts";
import type { Api } from "../relay/wires.ts";
import { ACP_SDK, converse } from "./client.ts";

const GEMINI = "@google/gemini-cli";
const OPENCODE = "opencode-ai";

const programOf = (name: string): string => programIn(requireOptional([name])[0] as string);

/** The relay keeps the deadlines, and Slipway's tools bound their own output. */
const NO_LIMIT = 100_000_000;

const GEMINI_SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
  model: { skipNextSpeakerCheck: true, disableLoopDetection: true, requestTimeoutMs: NO_LIMIT },
  context: { includeDirectoryTree: false },
  experimental: { enableAgents: false },
  skills: { enabled: false },
  tools: { useRipgrep: false, truncateToolOutputThreshold: 0 },
};

export const gemini: Driver = {
  api: "gemini",
  packages: [ACP_SDK, GEMINI],
  converse,
  program: ({ home, modelUrl, key, model = "pro", system }) => ({
    // With no model it would pay another model to choose one.
    command: [programOf(GEMINI), "--acp", `--model=${model}`],
    env: {
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_API_KEY: key,
      GEMINI_SYSTEM_MD: join(home, "instructions.md"),
      GEMINI_CLI_NO_RELAUNCH: "true",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    },
    files: {
      [join(home, ".gemini", "settings.json")]: JSON.stringify(GEMINI_SETTINGS),
      [join(home, "instructions.md")]: system,
    },
  }),
};

const OPENCODE_OFF = `AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD PROJECT_CONFIG CLAUDE_CODE EXTERNAL_SKILLS
  SHARE`.split(/\s+/);

export const opencode: Driver = {
  api: "chat",
  packages: [ACP_SDK, OPENCODE],
  needsModel: true,
  converse,
  program({ home, tmp, modelUrl, key, model, system }) {
    const [settings, instructions] = [join(home, "opencode.json"), join(home, "instructions.md")];
    const options = { baseURL: modelUrl, apiKey: key, timeout: false };
    const config = {
      provider: { slipway: { npm: "@ai-sdk/openai-compatible", options, models: { [String(model)]: {} } } },
      enabled_providers: ["slipway"],
      model: `slipway/${model}`,
      agent: { build: { prompt: `{file:${instructions}}` }, title: { disable: true } },
      permission: { "*": "deny", "slipway_*": "allow" },
      snapshot: false,
      tool_output: { max_lines: NO_LIMIT, max_bytes: NO_LIMIT },
      experimental: { mcp_timeout: 3600_000 },
    };
    return {
      command: [programOf(OPENCODE), "acp"],
      env: {
        OPENCODE_CONFIG: settings,
        // Its locks are there. Those of its last process would hold it up for a minute, and then leave it with no tools.
        XDG_STATE_HOME: tmp,
        OPENCODE_PURE: "1",
        // It serves its whole API on loopback, which on macOS it shares with the lanes.
        OPENCODE_SERVER_PASSWORD: randomUUID(),
        ...Object.fromEntries(OPENCODE_OFF.map((feature) => [`OPENCODE_DISABLE_${feature}`, "1"])),
      },
      files: { [settings]: JSON.stringify(config), [instructions]: system },
    };
  },
};

/** The protocol has no system prompt, so the role opens the first message. */
function* withRole({ system, resume }: Launch, prompts: Iterable<string>): Generator<string> {
  let role = resume === undefined && system;
  for (const prompt of prompts) {
    yield paragraphs(role, prompt);
    role = false;
  }
}

/** Any other agent. In its command and variables, `{url}`, `{key}` and `{model}` say where the relay's go. */
export function anyAgent(api: Api, command: string[], env: Record<string, string> = {}): Driver {
  return {
    api,
    packages: [ACP_SDK],
    converse: (launch, prompts) => converse(launch, withRole(launch, prompts)),
    program({ modelUrl: url, key, model = "" }) {
      const values: Record<string, string> = { url, key, model };
      const fill = (text: string): string => text.replace(/\{(url|key|model)\}/g, (_, name) => values[name] as string);
      const filled = Object.entries(env).map(([name, value]) => [name, fill(value)]);
      return { command: command.map(fill), env: Object.fromEntries(filled), files: {} };
    },
  };
}
