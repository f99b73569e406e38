import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { EXIT } from "../../core/exit.ts";
import type { Outcome } from "../../core/outcome.ts";
import type { Size } from "../../core/work.ts";
import { hasShownPlan } from "../../operations/goals.ts";
import { Orchestrator, type SittingOptions } from "../../operations/orchestrator.ts";
import { readTextFile } from "../../store/read-file.ts";
import { printJson, say } from "../output.ts";
import { sit } from "../sit.ts";
import type { CommonFlags, SittingFlags } from "../surface/flags.ts";

export interface GoalFlags extends SittingFlags {
  deep?: boolean;
  topic?: string;
  topicFile?: string;
  context?: string;
  new?: boolean;
  size?: Size;
  resume?: boolean;
  maxSprints?: number;
  agentsDir?: string;
  run?: string;
  scan?: string;
}

export type Work = (orchestrator: Orchestrator, options: SittingOptions) => Promise<Outcome>;

/** What each command asks of the library, in one project or in many. */
export const GOAL_WORK = {
  roadmap({ deep, topic, topicFile, agentsDir, scan }: GoalFlags): Work {
    // A scan that is run again, after a pause, must not pay again for the projects that it finished.
    const once = scan !== undefined;
    const input = { deep, agentsDir, once, topic: topicFile === undefined ? topic : readTextFile(topicFile) };
    return (orchestrator, options) => orchestrator.roadmap(input, options);
  },
  plan({ context, size, agentsDir, new: anew }: GoalFlags): Work {
    return (orchestrator, options) => orchestrator.plan({ spec: context, size, agentsDir, new: anew }, options);
  },
  sprint({ run, resume, agentsDir }: GoalFlags): Work {
    return (orchestrator, options) => orchestrator.sprint({ run, retry: resume, agentsDir }, options);
  },
  ralph({ resume, size, agentsDir, maxSprints, new: anew }: GoalFlags): Work {
    const input = { retry: resume, size, agentsDir, new: anew };
    return (orchestrator, options) => orchestrator.ralph(input, { ...options, maxSprints });
  },
};

export function roadmap(dir: string | undefined, flags: GoalFlags): Promise<number> {
  return sit(inFolder(dir, flags), GOAL_WORK.roadmap(flags));
}

export async function plan(dir: string | undefined, flags: GoalFlags): Promise<number> {
  const more: { plan?: string } = {};
  const planning: Work = async (orchestrator, options) => {
    const outcome = await GOAL_WORK.plan(flags)(orchestrator, options);
    if (hasShownPlan(outcome.state)) more.plan = `.slipway/runs/${outcome.run}/plan.md`;
    return outcome;
  };
  const code = await sit(inFolder(dir, flags), planning, more);
  // The run is paused, but the command has done all that it was asked.
  return code === EXIT.paused && more.plan ? EXIT.ok : code;
}

export async function approve(argument: string | undefined, flags: CommonFlags): Promise<number> {
  const { projectDir = ".", run } = runOrFolder(argument, flags);
  const approved = await new Orchestrator({ root: projectDir }).approve({ run });
  const next = approved.live ? "The run goes on." : "Next: slipway sprint";
  if (flags.json) printJson({ ...approved, approved: true });
  else say(`The ${approved.subject} of run ${approved.run} is approved.\n${next}`);
  return EXIT.ok;
}

export function sprint(argument: string | undefined, flags: GoalFlags): Promise<number> {
  const given = runOrFolder(argument, flags);
  return sit(given, GOAL_WORK.sprint(given));
}

export function ralph(dir: string | undefined, flags: GoalFlags): Promise<number> {
  return sit(inFolder(dir, flags), GOAL_WORK.ralph(flags));
}

function inFolder<Flags extends CommonFlags>(dir: string | undefined, flags: Flags): Flags {
  if (dir !== undefined && flags.projectDir !== undefined)
    throw new UsageError(`Both ${dir} and ${flags.projectDir} name the project's folder.`, "Give one.");
  return { ...flags, projectDir: dir ?? flags.projectDir };
}

function runOrFolder<Flags extends CommonFlags>(argument: string | undefined, flags: Flags): Flags & { run?: string } {
  const isFolder = argument !== undefined && (/^[./]/.test(argument) || existsSync(join(argument, ".git")));
  return isFolder ? inFolder(argument, flags) : { ...flags, run: argument };
}
