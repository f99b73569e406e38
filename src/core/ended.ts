import { UsageError } from "./errors.ts";
import type { RunState } from "./state.ts";

export function requireOpen({ charter: { run }, ended }: RunState): void {
  if (!ended) return;
  const where =
    ended === "closed"
      ? "What was merged is in your branch."
      : `\`git for-each-ref refs/slipway/${run}\` lists what is kept of it.`;
  throw new UsageError(`Run ${run} has been ${ended}.`, `${where} \`slipway build\` starts another run.`);
}
