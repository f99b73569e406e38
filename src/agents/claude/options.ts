import {
  createSdkMcpServer,
  type McpServerConfig,
  type Options,
  type Settings,
  tool,
} from "@anthropic-ai/claude-agent-sdk";
import * as z from "zod";
import type { AgentRequest, AgentTool, SessionKind } from "../provider.ts";
import { type McpServers, markServers } from "./shell.ts";

export const SETTINGS: Settings = { attribution: { commit: "", pr: "" }, bashEditDiffEnabled: false };

/** Nothing is loaded from the user's or the project's Claude Code set-up, and a prompt is only text. */
export const ISOLATED: Options = {
  settingSources: [],
  strictMcpConfig: true,
  verbatimPrompts: true,
  settings: SETTINGS,
  settingsDelivery: "initialize",
  mcpServersDelivery: "initialize",
  // A tool runs only on the guard's word.
  permissionMode: "dontAsk",
};

function serve(tools: AgentTool[]): McpServerConfig {
  const served = tools.map((own) =>
    tool(own.name, own.description, own.input.shape, async (input) => {
      const { text, png, isError } = await own.call(input);
      const images = png ? [{ type: "image" as const, mimeType: "image/png", data: png.toString("base64") }] : [];
      return { content: [{ type: "text", text }, ...images], isError };
    }),
  );
  return createSdkMcpServer({ name: "slipway", tools: served });
}

/** The nearest of Claude's levels. */
function effortOf({ effort }: SessionKind): Options["effort"] {
  if (effort === "minimal") return "low";
  return effort === "ultra" ? "max" : effort;
}

export function optionsFor(kind: SessionKind): Options {
  const { $schema, ...schema } = z.toJSONSchema(kind.schema, { target: "draft-7", io: "input" });
  return {
    ...ISOLATED,
    systemPrompt: kind.system,
    tools: kind.tools,
    effort: effortOf(kind),
    maxTurns: kind.maxTurns,
    outputFormat: { type: "json_schema", schema },
    includePartialMessages: true,
  };
}

/** The user's own servers go to the roles that can run commands: developers and QA. */
export function serversFor(
  { tools, extraTools }: Pick<AgentRequest, "tools" | "extraTools">,
  usersServers: McpServers,
): Record<string, McpServerConfig> {
  return {
    ...(tools.includes("Bash") ? (markServers(usersServers) as Record<string, McpServerConfig>) : {}),
    ...(extraTools.length > 0 ? { slipway: serve(extraTools) } : {}),
  };
}
