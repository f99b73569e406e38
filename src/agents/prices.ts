import type { Tokens } from "../core/usage.ts";
import type { Price } from "../store/config/types.ts";

/** List prices, as the pinned runtime counts them. */
export const LIST_PRICES: Record<string, Price> = {
  "claude-fable-5-2": { input: 8, output: 40, cacheRead: 0.2 },
  "claude-fable-5-1": { input: 10, output: 50, cacheRead: 0.25 },
  "claude-fable-5": { input: 10, output: 50 },
  "claude-mythos-5-2": { input: 8, output: 40, cacheRead: 0.2 },
  "claude-mythos-5-1": { input: 10, output: 50, cacheRead: 0.25 },
  "claude-mythos-5": { input: 10, output: 50 },
  "claude-opus-5-6": { input: 4, output: 20, cacheRead: 0.2 },
  "claude-opus-5-5": { input: 4, output: 20, cacheRead: 0.2 },
  "claude-opus-5": { input: 5, output: 25 },
  "claude-opus-4-8": { input: 5, output: 25 },
  "claude-opus-4-7": { input: 5, output: 25 },
  "claude-opus-4-6": { input: 5, output: 25 },
  "claude-opus-4-5": { input: 5, output: 25 },
  "claude-opus-4-1": { input: 15, output: 75 },
  "claude-opus-4": { input: 15, output: 75 },
  "claude-sonnet-5-6": { input: 2, output: 10, cacheRead: 0.1 },
  "claude-sonnet-5-5": { input: 2, output: 10, cacheRead: 0.1 },
  "claude-sonnet-5": { input: 2, output: 10 },
  "claude-sonnet-4-6": { input: 3, output: 15 },
  "claude-sonnet-4-5": { input: 3, output: 15 },
  "claude-sonnet-4": { input: 3, output: 15 },
  "claude-haiku-5-5": { input: 0.1, output: 0.5 },
  "claude-haiku-4-5": { input: 1, output: 5 },
  "claude-3-5-haiku": { input: 0.8, output: 4 },
};

/** A model's name without what a cloud, a release date or a context size adds to it. */
export function baseModel(model: string): string {
  return model
    .replace(/^([a-z-]+\.)?anthropic[./]/, "")
    .replace(/\[1m\]$/i, "")
    .replace(/(-0|[-@]\d{8})?(-v\d(:\d)?)?$/, "");
}

function lookUp(prices: Record<string, Price>, model: string): Price | undefined {
  const name = [model, baseModel(model)].find((candidate) => Object.hasOwn(prices, candidate));
  return name === undefined ? undefined : prices[name];
}

/** The configured price, or else the list price. A model that only resembles a known one has none. */
export function priceOf(model: string, configured: Record<string, Price> = {}): Price | undefined {
  return lookUp(configured, model) ?? lookUp(LIST_PRICES, model);
}

/** `hourWrites` is the part of the cache writes that is kept for an hour, which costs more. */
export function costOf(tokens: Tokens, price: Price, hourWrites = 0): number {
  const perMillion =
    tokens.inputTokens * price.input +
    tokens.outputTokens * price.output +
    tokens.cacheReadTokens * (price.cacheRead ?? price.input * 0.1) +
    (tokens.cacheWriteTokens - hourWrites) * (price.cacheWrite ?? price.input * 1.25) +
    hourWrites * (price.cacheWrite ?? price.input * 2);
  return perMillion / 1e6;
}
