import { EXIT } from "../../core/exit.ts";
import { short } from "../../core/text.ts";
import { Orchestrator } from "../../operations/orchestrator.ts";
import { interruption } from "../interrupt.ts";
import { printJson, say, tell } from "../output.ts";
import { configFor } from "../sit.ts";
import type { PullRequestFlags } from "../surface/trackers.ts";

export async function close(run: string | undefined, flags: PullRequestFlags): Promise<number> {
  if (flags.pr || flags.watch || flags.remote) return (await import("./pull-request.ts")).pullRequest(run, flags);
  const orchestrator = new Orchestrator({ root: flags.projectDir ?? ".", config: configFor(flags) });
  const signal = interruption();
  try {
    const closing = await orchestrator.close({ run, partial: flags.partial, signal, onNote: tell });
    if (closing.untold) tell(closing.untold);
    const reasons = closing.reasons.map((reason) => `  - ${reason}`);
    const lines = closing.closed
      ? [
          `Closed ${closing.run}: ${closing.into} is at ${short(closing.commit ?? "")}.`,
          reasons.length > 0 ? "Missing or open:" : [],
          reasons,
        ]
      : [`${closing.run} is not closed, and nothing has moved.`, reasons, `Next: ${closing.next}`];
    if (flags.json) printJson(closing);
    else say(lines.flat().join("\n"));
    return closing.closed ? EXIT.ok : EXIT.failed;
  } catch (error) {
    if (!signal.aborted) throw error;
    const reason = "It was interrupted, and the run is not closed.";
    if (flags.json) printJson({ run, closed: false, reasons: [reason], next: "slipway close" });
    else say(reason);
    return EXIT.interrupted;
  }
}
