export interface Tokens {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
}

export interface Usage extends Tokens {
  /** Model requests. */
  calls: number;
  costUsd: number;
  model?: string;
  /** The address that was called, never with a key. */
  endpoint?: string;
  /** The model has no known price, so `costUsd` is 0 and its tokens count against the token cap. */
  unpriced?: boolean;
}

export const NO_TOKENS: Tokens = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };

export function totalTokens(tokens: Tokens): number {
  return tokens.inputTokens + tokens.outputTokens + tokens.cacheReadTokens + tokens.cacheWriteTokens;
}

export interface Quote {
  payer: string;
  model?: string;
  notional: boolean;
}

/** Without the noise that summing fractions leaves. */
export function roundUsd(usd: number): number {
  return Math.round(usd * 1e6) / 1e6;
}
