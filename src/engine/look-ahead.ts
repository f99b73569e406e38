// Tells the provider which sessions are coming. A hint costs no money, and the session that follows meets any failure.
import { setTimeout as sleep } from "node:timers/promises";
import type { Check } from "../core/evidence.ts";
import type { RunContext } from "../steps/context.ts";
import type { Journal } from "../store/journal.ts";

/** A session's first tool call follows its first reply at once, and should not wait while other processes start. */
const AFTER_FIRST_REPLY_MS = 150;

export function lookAhead(context: RunContext, journal: Journal, until: AbortSignal): RunContext["lookAhead"] {
  const { state, config, provider } = context;
  const hint = async (checks: Check[]): Promise<void> => {
    const { expectedSessions } = await import("../steps/expected.ts");
    await provider.expect?.(expectedSessions({ ...state, checks }, config), until);
  };
  journal.listen(({ type }) => {
    if (type !== "session.opened") return;
    sleep(AFTER_FIRST_REPLY_MS, undefined, { ref: false })
      .then(() => (until.aborted ? undefined : hint(state.checks)))
      .catch(() => {});
  });
  return (checks) => void hint(checks).catch(() => {});
}
