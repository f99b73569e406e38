import type { RunState } from "../core/state.ts";

export function nextAfterQa({ charter, history, status }: RunState): string {
  const close = `slipway close ${charter.run}${status === "approved" ? "" : " --partial"}`;
  const record = history.length > 0 || status === "approved" ? `, then ${close} to record the marks and stories` : "";
  return `slipway report ${charter.run}${record}`;
}
