import { EXIT } from "../../core/exit.ts";
import { stopRun } from "../../engine/steer.ts";
import { isLive, listRuns, pickRun, projectRoot } from "../../store/runs.ts";
import { printJson, say } from "../output.ts";
import type { CommonFlags } from "../surface/flags.ts";

export async function stop(name: string | undefined, flags: CommonFlags): Promise<number> {
  const root = projectRoot(flags.projectDir ?? ".");
  const { run } = pickRun(root, name ?? (await latestLive(root))).charter;
  const stopped = await stopRun(root, run);
  if (flags.json) printJson({ run, stopped });
  else say(stopped ? `Stopped ${run}, with its work saved. Next: slipway resume` : `No process is at work on ${run}.`);
  return EXIT.ok;
}

/** A run that waits out a limit writes nothing, so the latest open one may be another. */
async function latestLive(root: string): Promise<string | undefined> {
  for (const run of listRuns(root)) if (await isLive(root, run)) return run;
  return undefined;
}
