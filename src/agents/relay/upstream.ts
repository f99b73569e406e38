// One model request on its way from the agent to the vendor, and the reply on its way back.
import type { ServerResponse } from "node:http";
import { TextDecoderStream } from "node:stream/web";
import { setTimeout as sleep } from "node:timers/promises";
import { type Dispatcher, fetch, Response } from "undici";
import * as z from "zod";
import { messageOf } from "../../core/errors.ts";
import { parseJson } from "../../core/json.ts";
import type { Tokens } from "../../core/usage.ts";
import { isOutage, type Refused } from "./refusal.ts";
import type { Wire } from "./wires.ts";

const BLIP_WAITS_MS = [500, 2000];
const CHARACTERS_PER_TOKEN = 4;
/** A stream wraps every few tokens in an event of its own. */
const STREAMED_CHARACTERS_PER_TOKEN = 40;

export interface Call {
  wire: Wire;
  dispatcher: Dispatcher;
  url: string;
  headers: Record<string, string>;
  body: string;
  signal: AbortSignal;
  /** For each part of a reply. */
  onData(): void;
  /** Once for a reply that began, however it ends. */
  onUsage(tokens: Tokens): void;
}

const failure = z.object({ error: z.looseObject({ message: z.string() }) });
const streamFailure = z.union([
  failure,
  z.object({ response: failure }).transform(({ response }) => response),
  z.looseObject({ type: z.literal("error"), message: z.string() }).transform((error) => ({ error })),
]);

function reasonOf(error: unknown): string {
  return messageOf(error instanceof Error && error.cause ? error.cause : error);
}

async function send({ url, headers, body, signal, dispatcher }: Call): Promise<Response | Refused> {
  try {
    // A redirect would take the key somewhere that the user did not name.
    const reply = await fetch(url, { method: "POST", headers, body, signal, dispatcher, redirect: "manual" });
    if (reply.ok) return reply;
    return { status: reply.status, retryAfter: reply.headers.get("retry-after"), text: await reply.text() };
  } catch (error) {
    signal.throwIfAborted();
    return { text: reasonOf(error) };
  }
}

/** Not `readline`, which on newer Nodes also ends a line at U+2028, in the middle of an event's JSON. */
async function* linesOf(body: NonNullable<Response["body"]>): AsyncGenerator<string> {
  let unfinished = "";
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    yield* lines;
  }
  if (unfinished) yield unfinished;
}

async function passOn(call: Call, reply: Response, to: ServerResponse): Promise<Refused | undefined> {
  const type = reply.headers.get("content-type") ?? "application/json";
  const isStream = type.startsWith("text/event-stream");
  let reported: Tokens | undefined;
  let characters = 0;
  to.writeHead(200, { "content-type": type });
  try {
    const lines = isStream && reply.body ? linesOf(reply.body) : [await reply.text()];
    for await (const line of lines) {
      call.onData();
      characters += line.length;
      const event = parseJson(line.replace(/^data:/, ""));
      reported = call.wire.usage.safeParse(event).data ?? reported;
      const failed = streamFailure.safeParse(event).data;
      if (failed) return { text: JSON.stringify(failed.error) };
      to.write(`${line}\n`);
    }
    return undefined;
  } catch (error) {
    call.signal.throwIfAborted();
    return { text: reasonOf(error) };
  } finally {
    // A reply that was cut short, or a server that reports nothing, must still count against the caps.
    const inputTokens = Math.ceil(call.body.length / CHARACTERS_PER_TOKEN);
    const outputTokens = Math.ceil(characters / (isStream ? STREAMED_CHARACTERS_PER_TOKEN : CHARACTERS_PER_TOKEN));
    call.onUsage(reported ?? { inputTokens, outputTokens, cacheReadTokens: 0, cacheWriteTokens: 0 });
  }
}

/** Gives the refusal, if the vendor would not serve it. The agent is told nothing, so it cannot retry on its own. */
export async function forward(call: Call, to: ServerResponse): Promise<Refused | undefined> {
  let reply = await send(call);
  for (const wait of BLIP_WAITS_MS) {
    if (reply instanceof Response || !isOutage(reply) || reply.retryAfter) break;
    await sleep(wait, undefined, { signal: call.signal });
    reply = await send(call);
  }
  return reply instanceof Response ? passOn(call, reply, to) : reply;
}
