// What the relay must know about each vendor's API.
import * as z from "zod";
import type { Tokens } from "../../core/usage.ts";

export type Api = "responses" | "chat" | "gemini";

interface Tool {
  type?: string;
  tools?: Tool[];
  name?: string;
  function?: { name?: string };
  functionDeclarations?: Tool[];
}

export interface ModelRequest {
  model?: string;
  stream?: boolean;
  tool_choice?: unknown;
  toolConfig?: { functionCallingConfig?: object };
  stream_options?: object;
  tools?: Tool[];
  input?: { tools?: Tool[] }[] | string;
}

export interface Wire {
  /** The only paths that are relayed. The key can do nothing else. */
  path: RegExp;
  keyHeader(key: string): Record<string, string>;
  /** The only fields that are relayed. Others can start a search, load a stored prompt, or spend in the background. */
  fields: string[];
  /** The fields that hold the conversation, which are relayed too. */
  conversation: string[];
  textPart(text: string): object;
  /** Leaves only Slipway's tools on offer. A vendor's hosted tools would reach the web around the sandbox. */
  offer(body: ModelRequest): ModelRequest;
  usage: z.ZodType<Tokens>;
  /** A streamed reply that ends the agent's turn, so that no model is paid to say goodbye. */
  closing: object[];
}

/** Agents put the server's name in front of its tools' names, each in its own way. */
function ours(tools: Tool[] | undefined): Tool[] | undefined {
  return tools?.flatMap((tool): Tool[] => {
    if (!/slipway/.test(tool.name ?? tool.function?.name ?? "")) return [];
    if (tool.type === "namespace") return [{ ...tool, tools: tool.tools?.filter(isFunction) }];
    return isFunction(tool) ? [tool] : [];
  });
}

function isFunction({ type = "function" }: Tool): boolean {
  return type === "function";
}

/** A choice that is not a plain word can name a hosted tool. */
function plainChoice({ tool_choice }: ModelRequest): string | undefined {
  return typeof tool_choice === "string" ? tool_choice : undefined;
}

const words = (list: string): string[] => list.split(/\s+/);

function orNone<Item>(items: Item[] | undefined): Item[] | undefined {
  return items?.length ? items : undefined;
}

const count = z.number().nonnegative();
const cached = z.object({ cached_tokens: count.nullish(), cache_write_tokens: count.nullish() }).nullish();
const bearer = (key: string): Record<string, string> => ({ authorization: `Bearer ${key}` });

/** These APIs count cached input as part of the input. */
function tokens(input: number, details: z.infer<typeof cached>, outputTokens: number): Tokens {
  const cacheReadTokens = Math.min(input, details?.cached_tokens ?? 0);
  const cacheWriteTokens = Math.min(input - cacheReadTokens, details?.cache_write_tokens ?? 0);
  return { inputTokens: input - cacheReadTokens - cacheWriteTokens, cacheReadTokens, outputTokens, cacheWriteTokens };
}

const responsesUsage = z
  .object({ usage: z.object({ input_tokens: count, input_tokens_details: cached, output_tokens: count }) })
  .transform(({ usage }) => tokens(usage.input_tokens, usage.input_tokens_details, usage.output_tokens));

export const CLOSING_WORD = "Done.";

export const WIRES: Record<Api, Wire> = {
  responses: {
    path: /^\/responses(\/compact)?$/,
    keyHeader: bearer,
    fields: words(`model instructions tools tool_choice parallel_tool_calls reasoning text include store stream
      stream_options temperature top_p max_output_tokens truncation service_tier prompt_cache_key prompt_cache_retention
      prompt_cache_options context_management client_metadata`),
    conversation: ["input"],
    textPart: (text) => ({ type: "input_text", text }),
    offer: (body) => ({
      ...body,
      tools: ours(body.tools),
      tool_choice: plainChoice(body),
      input: Array.isArray(body.input) ? body.input.map((item) => ({ ...item, tools: ours(item.tools) })) : body.input,
    }),
    usage: z.union([z.object({ response: responsesUsage }).transform(({ response }) => response), responsesUsage]),
    closing: [
      {
        type: "response.output_item.done",
        item: { type: "message", role: "assistant", content: [{ type: "output_text", text: CLOSING_WORD }] },
      },
      { type: "response.completed", response: { id: "resp_closing" } },
    ],
  },
  chat: {
    path: /^\/chat\/completions$/,
    keyHeader: bearer,
    // Not `max_tokens`: opencode asks for 32,000 of any model, and OpenAI's newer models refuse the field itself.
    fields: words(`model tools tool_choice parallel_tool_calls response_format reasoning_effort verbosity stream
      stream_options temperature top_p top_k stop seed frequency_penalty presence_penalty max_completion_tokens
      prompt_cache_key`),
    conversation: ["messages"],
    textPart: (text) => ({ type: "text", text }),
    offer(body) {
      const tools = orNone(ours(body.tools));
      return {
        ...body,
        tools,
        tool_choice: tools && plainChoice(body),
        ...(body.stream && { stream_options: { ...body.stream_options, include_usage: true } }),
      };
    },
    usage: z
      .object({ usage: z.object({ prompt_tokens: count, prompt_tokens_details: cached, completion_tokens: count }) })
      .transform(({ usage }) => tokens(usage.prompt_tokens, usage.prompt_tokens_details, usage.completion_tokens)),
    closing: [{ choices: [{ index: 0, delta: { role: "assistant", content: CLOSING_WORD }, finish_reason: "stop" }] }],
  },
  gemini: {
    path: /^\/v1beta\/models\/(?<model>[\w.-]+):(streamGenerateContent\?alt=sse|generateContent)$/,
    keyHeader: (key) => ({ "x-goog-api-key": key }),
    fields: words("tools toolConfig generationConfig safetySettings"),
    conversation: ["contents", "systemInstruction"],
    textPart: (text) => ({ text }),
    offer({ tools, toolConfig, ...body }) {
      const functionDeclarations = orNone(ours(tools?.flatMap((tool) => tool.functionDeclarations ?? [])));
      if (!functionDeclarations) return body;
      const { functionCallingConfig } = toolConfig ?? {};
      return {
        ...body,
        tools: [{ functionDeclarations }],
        toolConfig: functionCallingConfig && { functionCallingConfig },
      };
    },
    usage: z
      .object({
        usageMetadata: z.object({
          promptTokenCount: count,
          cachedContentTokenCount: count.optional(),
          candidatesTokenCount: count.default(0),
          thoughtsTokenCount: count.default(0),
        }),
      })
      .transform(({ usageMetadata: used }) =>
        tokens(
          used.promptTokenCount,
          { cached_tokens: used.cachedContentTokenCount },
          used.candidatesTokenCount + used.thoughtsTokenCount,
        ),
      ),
    closing: [{ candidates: [{ content: { role: "model", parts: [{ text: CLOSING_WORD }] }, finishReason: "STOP" }] }],
  },
};
