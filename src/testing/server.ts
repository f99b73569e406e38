import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import { DIALECTS, type Dialect } from "./dialects.ts";
import type { ApiUsage, RequestBody } from "./messages.ts";
import { PrefixCache, prefixesOf } from "./prefix-cache.ts";
import { apiError, type Reply } from "./replies.ts";
import { sendActions, sendError, sendInDialect, sendJson, startStream } from "./respond.ts";
import { type Turn, turnOf } from "./turn.ts";

export type Script = (turn: Turn) => Reply | Promise<Reply>;

export interface ScriptedModelOptions {
  /** How long each turn takes. */
  delayMs?: number;
}

export interface LoggedRequest extends Turn {
  /** When it arrived, in epoch milliseconds. */
  at: number;
  /** Both are set once the script has replied. An error, or a request that was given up, uses nothing. */
  reply?: Reply;
  usage: ApiUsage;
}

export interface ScriptedModel {
  url: string;
  /** What a runtime needs in order to use this model, and nothing else on the network. */
  env: Record<string, string>;
  requests: LoggedRequest[];
  close(): Promise<void>;
}

const UNUSED: ApiUsage = {
  input_tokens: 0,
  output_tokens: 0,
  cache_read_input_tokens: 0,
  cache_creation_input_tokens: 0,
};

/** Serves the Messages, Responses, Chat Completions and Gemini APIs on loopback. The script supplies the model's words. */
export async function startScriptedModel(script: Script, options: ScriptedModelOptions = {}): Promise<ScriptedModel> {
  const requests: LoggedRequest[] = [];
  const cache = new PrefixCache();

  async function play(turn: Turn, response: ServerResponse, dialect?: Dialect): Promise<void> {
    const logged: LoggedRequest = { ...turn, at: Date.now(), usage: UNUSED };
    requests.push(logged);
    const [reply] = await Promise.all([script(turn), sleep(options.delayMs ?? 0, undefined, { ref: false })]);
    if (!reply) throw new Error(`no reply for role ${turn.role}, round ${turn.round}, step ${turn.step}`);
    logged.reply = reply;
    if (response.destroyed) return;
    if (!Array.isArray(reply) && reply.type === "error") return sendError(response, reply);
    const actions = Array.isArray(reply) ? reply : reply.type === "stall" ? undefined : [reply];
    const input = cache.count(turn.body);
    if (dialect) logged.usage = sendInDialect(response, dialect, actions, input);
    else logged.usage = actions ? sendActions(response, turn, actions, input) : startStream(response, turn, input);
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split("?")[0] ?? "";
    const dialect = DIALECTS.find((known) => known.path.test(path));
    if (dialect) {
      await play(turnOf(dialect.read((await json(request)) as object, path), request.headers), response, dialect);
    } else if (path.endsWith("/v1/messages")) {
      await play(turnOf((await json(request)) as RequestBody, request.headers), response);
    } else if (path.endsWith("/v1/messages/count_tokens")) {
      sendJson(response, { input_tokens: prefixesOf((await json(request)) as RequestBody).at(-1)?.tokens ?? 0 });
    } else sendError(response, apiError(404));
  }

  const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
    // A 400 is not retried, so a script's bug shows at once.
    route(request, response).catch((error) =>
      sendError(response, apiError(400, { message: `The script failed: ${messageOf(error)}` })),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "scripted-key", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    requests,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
