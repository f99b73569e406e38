import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import pLimit from "p-limit";
import type { Dispatcher } from "undici";
import type { Tokens } from "../../core/usage.ts";
import type { Price } from "../../store/config/types.ts";
import type { Env } from "../../store/home.ts";
import { type Deadline, deadline } from "../../workspace/deadline.ts";
import { attribution } from "../attribution.ts";
import { costOf, priceOf } from "../prices.ts";
import { type AgentRequest, ProviderError } from "../provider.ts";
import { serveTools } from "./mcp.ts";
import { dispatcherFor } from "./proxy.ts";
import { errorOf } from "./refusal.ts";
import { restrict } from "./restrict.ts";
import { forward } from "./upstream.ts";
import type { ModelRequest, Wire } from "./wires.ts";
import type { Work } from "./work.ts";

export interface Upstream {
  wire: Wire;
  baseUrl: string;
  key: string | undefined;
  prices: Record<string, Price>;
  /** The user's, which may name a proxy. */
  env: Env;
}

/** A busy machine may take this long to start an agent, however little patience there is for the model. */
const START_SECONDS = 90;

/** They describe the hop from the agent, or carry its stand-in key. */
const HOP_HEADERS =
  /^(host|connection|keep-alive|(content|transfer|accept)-(length|encoding)|authorization|.*api-key)$/;

/** All that an agent can reach: its tools, and a model that is metered, capped and paid for with a key it never sees. */
export class Relay {
  readonly server: Server;
  /** The start of every path. Where sandboxes share a loopback, it keeps every lane out. */
  readonly secret: string = randomUUID();
  costUsd = 0;
  turns = 0;
  readonly #request: AgentRequest;
  readonly #upstream: Upstream;
  readonly #work: Work;
  readonly #fail: (error: unknown) => void;
  readonly #pending = new Set<Promise<void>>();
  /** A reply is counted when it ends, so requests made side by side would all get past a cap. */
  readonly #inTurn = pLimit(1);
  readonly #dispatcher: Dispatcher;
  #silence: Deadline | undefined;

  constructor(request: AgentRequest, upstream: Upstream, work: Work, fail: (error: unknown) => void) {
    this.#request = request;
    this.#upstream = upstream;
    this.#work = work;
    this.#fail = fail;
    this.#dispatcher = dispatcherFor(upstream.baseUrl, upstream.env);
    this.server = createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
      const handled = this.#route(incoming, response).catch(() => void response.destroy());
      this.#pending.add(handled);
      void handled.then(() => this.#pending.delete(handled));
    });
    this.#allowSilence(Math.max(request.stallSeconds, START_SECONDS));
  }

  /** Once the request's signal has aborted and the server is closed, this waits until all is counted. */
  async settle(): Promise<void> {
    await Promise.allSettled([...this.#pending, ...this.#work.running]);
    this.#silence?.cancel();
    await this.#dispatcher.destroy();
  }

  #allowSilence(seconds = this.#request.stallSeconds): void {
    this.#silence?.cancel();
    if (this.#request.signal.aborted) return;
    this.#silence = deadline(seconds * 1000, () => {
      if (this.#work.running.size > 0) this.#allowSilence();
      else this.#fail(new ProviderError("stalled", `The model was silent for ${seconds} s.`));
    });
  }

  async #route(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, secret, path = ""] = /^\/([^/]+)(\/.*)$/.exec(incoming.url ?? "") ?? [];
    if (secret !== this.secret) response.writeHead(404).end();
    else if (incoming.method !== "POST") response.writeHead(405).end();
    else if (this.#upstream.wire.path.test(path)) {
      const body = (await json(incoming)) as ModelRequest;
      await this.#inTurn(() => this.#model(path, incoming, body, response));
    } else if (path === "/mcp") {
      await serveTools(this.#work, incoming, response);
      if (this.turns > 0) this.#allowSilence();
    } else response.writeHead(404).end();
  }

  async #model(path: string, incoming: IncomingMessage, body: ModelRequest, response: ServerResponse): Promise<void> {
    const { wire, baseUrl, key } = this.#upstream;
    const { signal, maxTurns = Number.POSITIVE_INFINITY, resume } = this.#request;
    if (this.#work.answer) {
      const events = wire.closing.map((event) => `data: ${JSON.stringify(event)}\n\n`);
      response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
      return;
    }
    if (this.turns >= maxTurns) this.#fail(new ProviderError("turns", "The agent used all of its turns."));
    signal.throwIfAborted();
    this.#allowSilence();
    const model = wire.path.exec(path)?.groups?.model ?? body.model ?? "";
    const passed = Object.entries(incoming.headers).filter(([name]) => !HOP_HEADERS.test(name));
    const refused = await forward(
      {
        wire,
        dispatcher: this.#dispatcher,
        url: baseUrl.replace(/\/+$/, "") + path,
        headers: {
          ...Object.fromEntries(passed.map(([name, value]) => [name, String(value)])),
          ...attribution(this.#request),
          ...(key ? wire.keyHeader(key) : {}),
        },
        body: JSON.stringify(restrict(wire, body)),
        signal,
        onData: () => this.#silence?.reset(),
        onUsage: (tokens) => this.#count(model, tokens),
      },
      response,
    );
    if (refused) this.#fail(errorOf(refused, new URL(baseUrl).origin, this.turns > 0 || resume !== undefined));
    else response.end();
  }

  #count(model: string, tokens: Tokens): void {
    const price = priceOf(model, this.#upstream.prices);
    const cost = price ? { costUsd: costOf(tokens, price) } : { costUsd: 0, unpriced: true };
    const endpoint = new URL(this.#upstream.baseUrl).origin;
    this.turns += 1;
    this.costUsd += cost.costUsd;
    this.#request.onEvent({ type: "usage", usage: { ...tokens, ...cost, calls: 1, model, endpoint } });
  }
}
