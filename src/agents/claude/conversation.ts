import * as z from "zod";
import { deadline } from "../../workspace/deadline.ts";
import type { Refusal } from "../endpoints/cooling.ts";
import { type Endpoint, safeLine } from "../endpoints/endpoint.ts";
import { type AgentEvent, type AgentRequest, type AgentResult, ProviderError } from "../provider.ts";
import { repairPrompt } from "../session-words.ts";
import { exchange } from "./exchange.ts";
import { launch, type Setup } from "./launch.ts";

/** What the runtime itself says after an interruption. */
const GO_ON = "Continue from where you left off.";

/** One call of the provider. It moves to the next endpoint when one refuses, and asks once more for a bad answer. */
class Conversation {
  readonly #request: AgentRequest;
  readonly #setup: Setup;
  /** Those that refused since the model last replied. */
  readonly #tried = new Map<Endpoint, Refusal>();
  #session: string | undefined;
  #prompt: string;
  #costUsd = 0;
  #turns = 0;

  constructor(request: AgentRequest, setup: Setup) {
    this.#request = request;
    this.#setup = setup;
    this.#session = request.resume;
    this.#prompt = request.prompt;
  }

  async run(): Promise<AgentResult> {
    for (let repaired = false; ; repaired = true) {
      const output = await this.#ask();
      const parsed = this.#request.schema.safeParse(output);
      if (parsed.success) return { output: parsed.data, costUsd: this.#costUsd, turns: this.#turns };
      const problem = output === undefined ? "StructuredOutput was not called." : z.prettifyError(parsed.error);
      if (repaired) throw new ProviderError("output", `The agent gave no valid answer. ${problem}`);
      this.#prompt = repairPrompt(problem);
    }
  }

  async #ask(): Promise<unknown> {
    const { pool, spares, prices } = this.#setup;
    const request = this.#request;
    for (;;) {
      request.signal.throwIfAborted();
      const maxTurns = request.maxTurns === undefined ? undefined : request.maxTurns - this.#turns;
      if (maxTurns !== undefined && maxTurns <= 0) throw new ProviderError("turns", "The agent used all of its turns.");
      const endpoint = pool.pick(request.model, this.#tried);
      const onEvent = (event: AgentEvent): void => this.#note(event, endpoint);
      const call = { ...request, prompt: this.#prompt, resume: this.#session, maxTurns, onEvent };
      const ending = await exchange(call, launch(call, endpoint, this.#setup), prices);
      if (ending === "unclaimed") {
        spares.failed();
        continue;
      }
      if ("output" in ending) return ending.output;

      const reason = safeLine(ending.reason, endpoint);
      if ("kind" in ending) {
        if (ending.kind === "stalled") pool.fellSilent(endpoint);
        throw new ProviderError(ending.kind, reason);
      }
      const refusal = { ...ending, reason };
      pool.refused(endpoint, request.model, refusal);
      this.#tried.set(endpoint, refusal);
      onEvent({ type: "activity", text: `${endpoint.name}: ${reason}` });
    }
  }

  #note(event: AgentEvent, endpoint: Endpoint): void {
    const { onEvent } = this.#request;
    if (event.type === "activity") onEvent({ ...event, text: safeLine(event.text, endpoint) });
    else if (event.type === "usage") {
      this.#costUsd += event.usage.costUsd;
      this.#turns += event.usage.calls;
      onEvent({ ...event, usage: { ...event.usage, endpoint: endpoint.address } });
    } else if (event.type === "session") {
      // The model has replied, so the conversation now holds the prompt.
      this.#session = event.id;
      this.#prompt = GO_ON;
      this.#tried.clear();
      this.#setup.pool.served(endpoint);
      onEvent(event);
    }
  }
}

export async function converse(request: AgentRequest, setup: Setup): Promise<AgentResult> {
  const ended = new AbortController();
  const { signal, timeoutSeconds } = request;
  const abort = (): void => ended.abort(signal.reason);
  signal.throwIfAborted();
  signal.addEventListener("abort", abort);
  const timeout = deadline(timeoutSeconds * 1000, () =>
    ended.abort(new ProviderError("timeout", `The session did not end within ${timeoutSeconds} s.`)),
  );
  try {
    return await new Conversation({ ...request, signal: ended.signal }, setup).run();
  } finally {
    timeout.cancel();
    signal.removeEventListener("abort", abort);
  }
}
