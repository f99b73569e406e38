// What the relay must know about each vendor's API. Everything else in a request or a reply passes through unread.
import { z } from "zod";
import type { Tokens } from "../../core/usage.ts";

export type Api = "responses" | "chat" | "gemini";

interface Tool {
  name?: string;
  function?: { name?: string };
  functionDeclarations?: Tool[];
}

export interface ModelRequest {
  model?: string;
  stream?: boolean;
  background?: boolean;
  web_search_options?: object;
  stream_options?: object;
  tools?: Tool[];
  input?: { tools?: Tool[] }[] | string;
}

export interface Wire {
  /** The only paths that are relayed. The key can do nothing else. */
  path: RegExp;
  keyHeader(key: string): Record<string, string>;
  /** Leaves only Slipway's tools on offer. A vendor's hosted tools would reach the web around the sandbox. */
  restrict(body: ModelRequest): ModelRequest;
  usage: z.ZodType<Tokens>;
  /** A streamed reply that ends the agent's turn, so that no model is paid to say goodbye. */
  closing: object[];
}

/** Agents put the server's name in front of its tools' names, each in its own way. */
const isOurs = (tool: Tool): boolean => /slipway/.test(tool.name ?? tool.function?.name ?? "");

function orNone<Item>(items: Item[] | undefined): Item[] | undefined {
  return items?.length ? items : undefined;
}

const count = z.number().nonnegative();
const cached = z.object({ cached_tokens: count.nullish() }).nullish();
const bearer = (key: string): Record<string, string> => ({ authorization: `Bearer ${key}` });

/** These APIs count cached input as part of the input. */
function tokens(input: number, cacheRead: number | null | undefined, outputTokens: number): Tokens {
  const cacheReadTokens = Math.min(input, cacheRead ?? 0);
  return { inputTokens: input - cacheReadTokens, cacheReadTokens, outputTokens, cacheWriteTokens: 0 };
}

const responsesUsage = z
  .object({ usage: z.object({ input_tokens: count, input_tokens_details: cached, output_tokens: count }) })
  .transform(({ usage }) => tokens(usage.input_tokens, usage.input_tokens_details?.cached_tokens, usage.output_tokens));

export const CLOSING_WORD = "Done.";

export const WIRES: Record<Api, Wire> = {
  responses: {
    path: /^\/responses(\/compact)?$/,
    keyHeader: bearer,
    restrict: (body) => ({
      ...body,
      // The vendor would reply at once, with no figures, and go on spending.
      background: undefined,
      tools: body.tools?.filter(isOurs),
      input: Array.isArray(body.input)
        ? body.input.map((item) => ({ ...item, tools: item.tools?.filter(isOurs) }))
        : body.input,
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
    restrict: (body) => ({
      ...body,
      web_search_options: undefined,
      tools: orNone(body.tools?.filter(isOurs)),
      ...(body.stream && { stream_options: { ...body.stream_options, include_usage: true } }),
    }),
    usage: z
      .object({ usage: z.object({ prompt_tokens: count, prompt_tokens_details: cached, completion_tokens: count }) })
      .transform(({ usage }) =>
        tokens(usage.prompt_tokens, usage.prompt_tokens_details?.cached_tokens, usage.completion_tokens),
      ),
    closing: [{ choices: [{ index: 0, delta: { role: "assistant", content: CLOSING_WORD }, finish_reason: "stop" }] }],
  },
  gemini: {
    path: /^\/v1beta\/models\/(?<model>[\w.-]+):(streamGenerateContent\?alt=sse|generateContent)$/,
    keyHeader: (key) => ({ "x-goog-api-key": key }),
    restrict(body) {
      const functionDeclarations = orNone(
        body.tools?.flatMap((tool) => tool.functionDeclarations ?? []).filter(isOurs),
      );
      return { ...body, tools: functionDeclarations && [{ functionDeclarations }] };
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
          used.cachedContentTokenCount,
          used.candidatesTokenCount + used.thoughtsTokenCount,
        ),
      ),
    closing: [{ candidates: [{ content: { role: "model", parts: [{ text: CLOSING_WORD }] }, finishReason: "STOP" }] }],
  },
};
