import type { ModelUsage, SDKMessage } from "@anthropic-ai/claude-agent-sdk";
import { NO_TOKENS, type Tokens, totalTokens, type Usage } from "../../core/usage.ts";
import type { Price } from "../../store/config/types.ts";
import { baseModel, costOf, priceOf } from "../prices.ts";

interface ApiUsage {
  input_tokens?: number | null;
  output_tokens?: number | null;
  cache_read_input_tokens?: number | null;
  cache_creation_input_tokens?: number | null;
  cache_creation?: { ephemeral_1h_input_tokens?: number } | null;
}

function combine(a: Tokens, b: Tokens, operation: (a: number, b: number) => number): Tokens {
  return {
    inputTokens: operation(a.inputTokens, b.inputTokens),
    outputTokens: operation(a.outputTokens, b.outputTokens),
    cacheReadTokens: operation(a.cacheReadTokens, b.cacheReadTokens),
    cacheWriteTokens: operation(a.cacheWriteTokens, b.cacheWriteTokens),
  };
}

const plus = (a: number, b: number): number => a + b;
const beyond = (a: number, b: number): number => Math.max(0, a - b);

/** Reports what one runtime process spends: input as a reply starts, output as it ends, and the rest at the result. */
export class Meter {
  readonly #prices: Record<string, Price>;
  readonly #report: (usage: Usage) => void;
  #reply: { id: string; model: string; counted: Tokens } | undefined;
  #counted = NO_TOKENS;
  #costUsd = 0;

  constructor(prices: Record<string, Price>, report: (usage: Usage) => void) {
    this.#prices = prices;
    this.#report = report;
  }

  observe(message: SDKMessage): void {
    if (message.type === "stream_event") {
      const { event } = message;
      if (event.type === "message_start") this.#open(event.message);
      if (event.type === "message_delta") this.#count(event.usage, 0);
    } else if (message.type === "assistant") {
      // A reply that was not streamed is seen only here.
      if (message.message.id !== this.#reply?.id && message.message.model !== "<synthetic>")
        this.#open(message.message);
    } else if (message.type === "result") {
      // Unlike `modelUsage`, this leaves out the earlier parts of a resumed session.
      const { model_usage_since_last_result: byModel } = message as {
        model_usage_since_last_result?: Record<string, ModelUsage>;
      };
      this.#trueUp(Object.entries(byModel ?? {}));
    }
  }

  #open({ id, model, usage }: { id: string; model: string; usage: ApiUsage }): void {
    this.#reply = { id, model, counted: NO_TOKENS };
    this.#count(usage, 1);
  }

  /** The API's figures for a reply are running totals. */
  #count(usage: ApiUsage | undefined, calls: number): void {
    if (!this.#reply) return;
    const soFar = {
      inputTokens: usage?.input_tokens ?? 0,
      outputTokens: usage?.output_tokens ?? 0,
      cacheReadTokens: usage?.cache_read_input_tokens ?? 0,
      cacheWriteTokens: usage?.cache_creation_input_tokens ?? 0,
    };
    const fresh = combine(soFar, this.#reply.counted, beyond);
    this.#reply.counted = combine(this.#reply.counted, fresh, plus);
    const hourWrites = Math.min(fresh.cacheWriteTokens, usage?.cache_creation?.ephemeral_1h_input_tokens ?? 0);
    const price = priceOf(this.#reply.model, this.#prices);
    this.#emit(this.#reply.model, fresh, calls, price && costOf(fresh, price, hourWrites));
  }

  /**
   * Adds what no reply showed, such as compaction or a dearer rate for a long prompt. Totals are compared, because a
   * gateway may answer under another model's name than the one that the runtime asked for.
   */
  #trueUp(models: [string, ModelUsage][]): void {
    let tokens = NO_TOKENS;
    let runtimeCost = 0;
    for (const [, used] of models) {
      const { cacheReadInputTokens: cacheReadTokens, cacheCreationInputTokens: cacheWriteTokens } = used;
      tokens = combine(tokens, { ...used, cacheReadTokens, cacheWriteTokens }, plus);
      runtimeCost += used.costUSD;
    }
    const model = this.#reply?.model ?? models[0]?.[0];
    if (model === undefined) return;
    const missed = combine(tokens, this.#counted, beyond);
    const price = priceOf(model, this.#prices);
    const runtimeKnows =
      price === priceOf(model) &&
      models.every(([name, used]) => used.costBasis !== "unknown" && baseModel(name) === baseModel(model));
    this.#emit(model, missed, 0, price && (runtimeKnows ? beyond(runtimeCost, this.#costUsd) : costOf(missed, price)));
  }

  #emit(model: string, tokens: Tokens, calls: number, costUsd: number | undefined): void {
    if (calls === 0 && totalTokens(tokens) === 0 && (costUsd ?? 0) < 1e-9) return;
    this.#counted = combine(this.#counted, tokens, plus);
    this.#costUsd += costUsd ?? 0;
    this.#report({
      ...tokens,
      calls,
      model,
      ...(costUsd === undefined ? { costUsd: 0, unpriced: true } : { costUsd }),
    });
  }
}
