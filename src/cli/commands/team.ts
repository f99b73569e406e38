import { resolve } from "node:path";
import { EXIT } from "../../core/exit.ts";
import type { BriefInput } from "../../operations/brief.ts";
import { Orchestrator } from "../../operations/orchestrator.ts";
import { interruption } from "../interrupt.ts";
import { printJson, say, tell } from "../output.ts";
import { Progress } from "../progress.ts";
import { configFor, sit } from "../sit.ts";
import type { SittingFlags } from "../surface/flags.ts";

export function brief(files: string[], flags: SittingFlags & Omit<BriefInput, "files">): Promise<number> {
  const { size, agentsDir } = flags;
  return sit(flags, (orchestrator, options) => orchestrator.brief({ files, size, agentsDir, new: flags.new }, options));
}

export function specialist(name: string, run: string | undefined, flags: SittingFlags): Promise<number> {
  return sit({ ...flags, with: [name] }, (orchestrator, options) => orchestrator.resume({ ...options, run }));
}

export async function consult(
  role: string,
  question: string,
  run: string | undefined,
  flags: SittingFlags,
): Promise<number> {
  const progress = new Progress(flags.quiet === true);
  const signal = interruption();
  const orchestrator = new Orchestrator({
    root: flags.projectDir ?? ".",
    config: configFor(flags),
    envFile: flags.envFile && resolve(flags.envFile),
    onEvent: (event, state) => progress.show(event, state),
  });
  const result = await orchestrator.consult({ role, question }, { run, signal }).finally(() => progress.stop());
  const { status, advice, reasons } = result;
  if (status === "posted") tell(`Run ${result.run} is at work, and will ask. The answer will be in ${result.file}.`);
  else if (advice === undefined) tell(["There is no answer.", ...reasons].join("\n"));
  if (flags.json) printJson(result);
  else if (advice !== undefined) say(advice.trimEnd());
  if (status === "paused") return signal.aborted ? EXIT.interrupted : EXIT.paused;
  return status === "failed" ? EXIT.failed : EXIT.ok;
}
