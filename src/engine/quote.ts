import { providersInUse } from "../agents/routing.ts";
import { estimateUsd } from "../core/estimate.ts";
import type { RunContext } from "../steps/context.ts";

/** Says who pays and about how much, and offers a higher cap when the estimate reaches past it. */
export function quoter(context: Omit<RunContext, "quote">, signal: AbortSignal): RunContext["quote"] {
  const { state, config, provider, person } = context;
  let quoted: Promise<void> | undefined;
  const quote = async (): Promise<void> => {
    const inUse = providersInUse(config, state.charter.roles);
    const account = (await provider.account?.(config.model, inUse)) ?? {
      payer: "the provider's account",
      notional: false,
    };
    const [estimate, { budgetUsd }] = [estimateUsd(state), state.limits];
    context.record({
      type: "cost.quoted",
      quote: { ...account, model: account.model ?? config.model },
      budgetUsd,
      estimateUsd: estimate,
    });
    if (estimate[1] <= budgetUsd || state.limits.answers !== "person") return;
    const raised = await person?.raiseCap?.(budgetUsd, estimate, signal);
    if (raised !== undefined) context.record({ type: "cap.raised", budgetUsd: raised });
  };
  return (again) => {
    if (again || !quoted) quoted = quote();
    return quoted;
  };
}
