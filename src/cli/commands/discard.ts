import { EXIT } from "../../core/exit.ts";
import { Orchestrator } from "../../operations/orchestrator.ts";
import { printJson, say, tell } from "../output.ts";
import type { CommonFlags } from "../surface/flags.ts";

export async function discard(run: string | undefined, flags: CommonFlags): Promise<number> {
  const discarded = await new Orchestrator({ root: flags.projectDir ?? "." }).discard({ run });
  if (discarded.untold) tell(discarded.untold);
  if (flags.json) printJson(discarded);
  else say(`Discarded ${discarded.run}. To have its work back: git branch NAME ${discarded.kept}`);
  return EXIT.ok;
}
