import type { IncomingMessage, ServerResponse } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema, type Tool } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { AgentTool } from "../provider.ts";

export interface Toolbox {
  tools: { name: string; description: string; input: z.ZodType }[];
  /** It checks the input itself, so that a bad answer is counted. */
  call(name: string, input: Record<string, unknown>): ReturnType<AgentTool["call"]>;
}

function listed({ name, description, input }: Toolbox["tools"][number]): Tool {
  const { $schema, ...schema } = z.toJSONSchema(input, { target: "draft-7", io: "input" });
  return { name, description, inputSchema: schema as Tool["inputSchema"] };
}

/** Answers one MCP request. The server keeps no state, so each request has its own. */
export async function serveTools(toolbox: Toolbox, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const server = new Server({ name: "slipway", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolbox.tools.map(listed) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { text, png, isError } = await toolbox.call(params.name, params.arguments ?? {});
    const images = png ? [{ type: "image", mimeType: "image/png", data: png.toString("base64") }] : [];
    return { content: [{ type: "text", text }, ...images], isError };
  });
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response);
}
