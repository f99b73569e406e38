import { createSdkMcpServer, type McpServerConfig, type Options, tool } from "@anthropic-ai/claude-agent-sdk/core";
import { z } from "zod";
import type { AgentRequest, AgentTool } from "../provider.ts";
import { guard } from "./guard.ts";
import { type McpServers, markServers } from "./shell.ts";

/** Nothing is loaded from the user's or the project's Claude Code set-up, and a prompt is only text. */
export const ISOLATED: Options = {
  settingSources: [],
  strictMcpConfig: true,
  verbatimPrompts: true,
  settings: { attribution: { commit: "", pr: "" }, bashEditDiffEnabled: false },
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
function effortOf({ effort }: AgentRequest): Options["effort"] {
  if (effort === "minimal") return "low";
  return effort === "ultra" ? "max" : effort;
}

/** The user's own servers go to the roles that can run commands: developers and QA. */
export function optionsFor(
  request: AgentRequest,
  usersServers: McpServers,
  onRefusal: (hint: string) => void,
): Options {
  const { $schema, ...schema } = z.toJSONSchema(request.schema, { target: "draft-7", io: "input" });
  return {
    ...ISOLATED,
    cwd: request.cwd,
    title: request.name,
    systemPrompt: request.system,
    tools: request.tools,
    effort: effortOf(request),
    mcpServers: {
      ...(request.tools.includes("Bash") ? (markServers(usersServers) as Record<string, McpServerConfig>) : {}),
      ...(request.extraTools.length > 0 ? { slipway: serve(request.extraTools) } : {}),
    },
    hooks: { PreToolUse: [{ hooks: [guard(request, onRefusal)] }] },
    outputFormat: { type: "json_schema", schema },
    includePartialMessages: true,
  };
}
