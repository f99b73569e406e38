import { openSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { UsageError } from "../core/errors.ts";
import { EXIT } from "../core/exit.ts";
import type { RunState } from "../core/state.ts";
import { spawnResume } from "../engine/background.ts";
import type { FollowedRun } from "./followed-run.ts";
import type { Action } from "./steering.ts";
import { awaitsWord } from "./views/head.ts";

const POLL_MS = 100;

/** `state` is from before the action. An unattended run stays so, until a person takes a hand in what is to be built. */
export function resumeFlagsFor(state: RunState, action: Action): string[] {
  const { answers, only, stepwise } = state.limits;
  const staysUnattended = answers === "defaults" && !only && !awaitsWord(state) && action.kind !== "revise";
  // --budget also lifts the cap that a plan set for its sprint.
  const flags = [
    staysUnattended && "--yes",
    stepwise && "--step",
    action.kind === "budget" && `--budget=${action.usd}`,
  ];
  return flags.filter((flag): flag is string => Boolean(flag));
}

/**
 * Starts `slipway resume` in a process of its own, so that the run outlives the dashboard. It returns once the run is
 * under way, and throws what the command said if it refused. `onRefusal` hears of a refusal that comes later.
 */
export async function resumeDetached(
  run: FollowedRun,
  flags: string[],
  onRefusal: (message: string) => void,
): Promise<void> {
  const path = join(run.dir, "resume.log");
  rmSync(path, { force: true });
  const child = spawnResume(run.root, run.name, ["--quiet", ...flags], openSync(path, "wx"));
  child.unref();

  let ending: { refusal?: string } | undefined;
  child.once("error", ({ message }) => {
    ending = { refusal: message };
  });
  child.once("exit", (code) => {
    ending = { refusal: code === EXIT.usage ? complaintIn(path) : undefined };
    if (ending.refusal) onRefusal(ending.refusal);
  });
  while (!ending && (await run.read()).state.status !== "running") await setTimeout(POLL_MS);
  if (ending?.refusal) throw new UsageError(ending.refusal);
}

function complaintIn(path: string): string {
  try {
    return (
      readFileSync(path, "utf8")
        .split(/^slipway: /m)
        .at(-1) ?? ""
    )
      .trim()
      .slice(-4_000);
  } catch {
    return "The run could not begin, and has been removed. Start it again with `slipway build`.";
  }
}
