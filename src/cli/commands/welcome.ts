import type { Command } from "commander";
import { messageOf } from "../../core/errors.ts";
import { listRuns, pickRun, projectRoot } from "../../store/runs.ts";
import { asItStands } from "../../workspace/standing.ts";
import { say } from "../output.ts";
import { nextCommand } from "../summary.ts";

/** Bare `slipway`: the help, and what there is to do in this project. */
export async function welcome(program: Command): Promise<void> {
  program.outputHelp();
  const root = projectRoot(".");
  if (listRuns(root).length === 0) return;
  try {
    const state = await asItStands(root, pickRun(root, undefined, { orEnded: true }));
    if (!state.ended) say(`\nHere, run ${state.charter.run} is ${state.status}.\nNext: ${nextCommand(state)}`);
  } catch (error) {
    say(`\n${messageOf(error)}`);
  }
}
