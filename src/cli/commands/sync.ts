import { EXIT } from "../../core/exit.ts";
import { some } from "../../core/text.ts";
import { settleAll } from "../../sources/trackers/owed.ts";
import { projectRoot } from "../../store/runs.ts";
import { printJson, say } from "../output.ts";
import type { CommonFlags } from "../surface/flags.ts";

export async function sync(flags: CommonFlags): Promise<number> {
  const { sent, owed } = await settleAll(projectRoot(flags.projectDir ?? "."));
  const lines = [
    ...(sent.length > 0 ? [`Linear is up to date with ${some(sent)}.`] : []),
    ...owed.map(({ run, problem }) => `${run}: ${problem}`),
  ];
  if (flags.json) printJson({ sent, owed });
  else say(lines.join("\n") || "There is nothing to send.");
  return owed.length > 0 ? EXIT.paused : EXIT.ok;
}
