import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { resolve } from "node:path";
import type { Dialect } from "./dialects.ts";
import { type ApiUsage, tokensIn } from "./messages.ts";
import type { InputUsage } from "./prefix-cache.ts";
import type { Action, ApiError } from "./replies.ts";
import type { Turn } from "./turn.ts";

type Content = { type: "text"; text: string } | { type: "tool_use"; id: string; name: string; input: object };

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll("-", "").slice(0, 24)}`;
}

function contentOf(action: Action, cwd: string | undefined): Content {
  if (action.type === "text") return action;
  const path = action.input.file_path;
  const input = cwd && typeof path === "string" ? { ...action.input, file_path: resolve(cwd, path) } : action.input;
  return { type: "tool_use", id: newId("toolu"), name: action.name, input };
}

function messageFor(turn: Turn, usage: ApiUsage): object {
  const empty = { content: [], stop_reason: null, stop_sequence: null };
  return { id: newId("msg"), type: "message", role: "assistant", model: turn.model, ...empty, usage };
}

function sendEvent(response: ServerResponse, type: string, fields: object = {}): void {
  response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
}

function sendBlock(response: ServerResponse, block: Content, index: number): void {
  const [empty, delta] =
    block.type === "text"
      ? [{ text: "" }, { type: "text_delta", text: block.text }]
      : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
  sendEvent(response, "content_block_start", { index, content_block: { ...block, ...empty } });
  sendEvent(response, "content_block_delta", { index, delta });
  sendEvent(response, "content_block_stop", { index });
}

export function sendJson(response: ServerResponse, body: object, status = 200, headers: object = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, { status, error, headers }: ApiError): void {
  sendJson(response, { type: "error", error }, status, headers);
}

export function startStream(response: ServerResponse, turn: Turn, input: InputUsage): ApiUsage {
  const usage = { ...input, output_tokens: 1 };
  response.writeHead(200, { "content-type": "text/event-stream", "request-id": newId("req") });
  sendEvent(response, "message_start", { message: messageFor(turn, usage) });
  return usage;
}

export function sendActions(response: ServerResponse, turn: Turn, actions: Action[], input: InputUsage): ApiUsage {
  const content = actions.map((action) => contentOf(action, turn.cwd));
  const usage = { ...input, output_tokens: tokensIn(JSON.stringify(content).length) };
  const stop_reason = actions.some((action) => action.type === "tool") ? "tool_use" : "end_turn";
  if (!turn.body.stream) {
    sendJson(response, { ...messageFor(turn, usage), content, stop_reason });
    return usage;
  }
  startStream(response, turn, input);
  for (const [index, block] of content.entries()) sendBlock(response, block, index);
  sendEvent(response, "message_delta", { delta: { stop_reason, stop_sequence: null }, usage });
  sendEvent(response, "message_stop");
  response.end();
  return usage;
}

/** Without actions, the reply starts and never ends. */
export function sendInDialect(
  response: ServerResponse,
  dialect: Dialect,
  actions: Action[] | undefined,
  input: InputUsage,
): ApiUsage {
  const usage = { ...input, output_tokens: tokensIn(JSON.stringify(actions ?? []).length) };
  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  if (!actions) return usage;
  for (const event of dialect.write(actions, usage)) response.write(`data: ${JSON.stringify(event)}\n\n`);
  response.end();
  return usage;
}
