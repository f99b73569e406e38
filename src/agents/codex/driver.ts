import { join } from "node:path";
import { stringify } from "smol-toml";
import { importOptional, packageFrom, programIn, requireOptional } from "../../store/optional.ts";
import type { Program } from "../../workspace/types.ts";
import type { Driver, Launch, Surroundings } from "../relay/driver.ts";

const SDK = "@openai/codex-sdk";

/** The part of the SDK that is used. It is not installed by default, so its own types cannot be imported. */
interface Sdk {
  Codex: new (options: {
    codexPathOverride: string;
    env: Record<string, string>;
  }) => { startThread(options: object): Thread; resumeThread(id: string, options: object): Thread };
}

interface Thread {
  runStreamed(prompt: string, options: { signal: AbortSignal }): Promise<{ events: AsyncIterable<ThreadEvent> }>;
}

type ThreadEvent =
  | { type: "thread.started"; thread_id: string }
  | { type: "item.completed"; item: { type: string; text?: string } }
  | { type: "turn.failed"; error: { message: string } };

const FEATURES_OFF = `apps browser_use computer_use daemon_auto_start enable_request_compression goals hooks
  image_generation multi_agent plugins shell_snapshot shell_tool sleep_tool tool_suggest unbounded_connection_retries
  view_image`.split(/\s+/);

const DAY_SECONDS = 24 * 3600;

function program({ home, modelUrl, toolsUrl, key, model, effort, system }: Surroundings): Program {
  const [sdk] = requireOptional([SDK]) as [string];
  const instructions = join(home, "instructions.md");
  const config = {
    model,
    model_reasoning_effort: effort,
    model_instructions_file: instructions,
    model_provider: "slipway",
    model_providers: {
      slipway: {
        name: "slipway",
        base_url: modelUrl,
        env_key: "SLIPWAY_KEY",
        wire_api: "responses",
        // The relay keeps the deadlines.
        stream_idle_timeout_ms: DAY_SECONDS * 1000,
      },
    },
    mcp_servers: {
      slipway: {
        url: toolsUrl,
        required: true,
        default_tools_approval_mode: "approve",
        startup_timeout_sec: 60,
        tool_timeout_sec: DAY_SECONDS,
        // Newer models would otherwise reach the tools only through Codex's own script tool.
        omit_tools_from: ["code_mode", "deferred"],
      },
    },
    approval_policy: "never",
    sandbox_mode: "read-only",
    web_search: "disabled",
    check_for_update_on_startup: false,
    include_environment_context: false,
    include_permissions_instructions: false,
    include_collaboration_mode_instructions: false,
    project_doc_max_bytes: 0,
    // Slipway's tools bound their own output.
    tool_output_token_limit: 100_000,
    agents: { enabled: false },
    analytics: { enabled: false },
    skills: { include_instructions: false, bundled: { enabled: false } },
    features: Object.fromEntries(FEATURES_OFF.map((feature) => [feature, false])),
  };
  return {
    command: [programIn(packageFrom(sdk, "@openai/codex") as string)],
    env: { SLIPWAY_KEY: key },
    files: { [join(home, ".codex", "config.toml")]: stringify(config), [instructions]: system },
  };
}

async function converse(launch: Launch, prompts: Iterable<string>): Promise<void> {
  const { Codex } = await importOptional<Sdk>(SDK);
  const codex = new Codex({ codexPathOverride: launch.executable, env: {} });
  const options = { skipGitRepoCheck: true };
  const thread = launch.resume ? codex.resumeThread(launch.resume, options) : codex.startThread(options);
  for (const prompt of prompts) {
    launch.signal.throwIfAborted();
    // The SDK leaves its process unwatched once a turn is over, so a later abort must not reach it.
    const turn = new AbortController();
    const abort = (): void => turn.abort();
    launch.signal.addEventListener("abort", abort);
    try {
      for await (const event of (await thread.runStreamed(prompt, { signal: turn.signal })).events) {
        if (event.type === "turn.failed") throw new Error(event.error.message);
        if (event.type === "item.completed" && event.item.type === "agent_message")
          launch.onWords(event.item.text ?? "");
        if (event.type !== "thread.started") continue;
        if (launch.resume && event.thread_id !== launch.resume) throw new Error("The conversation was not found.");
        launch.onSession(event.thread_id);
      }
    } finally {
      launch.signal.removeEventListener("abort", abort);
    }
  }
}

export const codex: Driver = { api: "responses", packages: [SDK], takesEffort: true, program, converse };
