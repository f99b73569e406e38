// Money in words, for every view.
import { estimateUsd } from "../core/estimate.ts";
import type { RunState } from "../core/state.ts";
import { dollars, thousands } from "../core/text.ts";

/** A model with no known price never looks free. */
export function describeSpend({ usd, unpricedTokens }: { usd: number; unpricedTokens: number }): string {
  if (unpricedTokens === 0) return dollars(usd);
  return `${usd > 0 ? `${dollars(usd)} + ` : ""}${thousands(unpricedTokens)} unpriced tokens`;
}

/** What the run has cost, and where it is heading. */
export function describeForecast(state: RunState): string {
  const { spend, limits, quote } = state;
  const spent = `Spent ${describeSpend(spend)}${quote?.notional ? " (notional)" : ""}.`;
  if (spend.unpricedTokens > 0)
    return `${spent} No forecast without a price. Cap: ${thousands(limits.unpricedTokens)} unpriced tokens.`;
  const [low, high] = estimateUsd(state);
  const forecast = low === high ? "" : ` Forecast: ${dollars(low)} to ${dollars(high)}.`;
  const warning = high > limits.budgetUsd ? ", where it would pause" : "";
  return `${spent}${forecast} Cap: ${dollars(limits.budgetUsd)}${warning}.`;
}
