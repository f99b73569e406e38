import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { packageRoot } from "../store/home.ts";
import { addCompletion } from "./surface/completion.ts";
import { addEveryday } from "./surface/everyday.ts";
import { addEvidence } from "./surface/evidence.ts";
import { addFleet } from "./surface/fleet.ts";
import { addGoals, addScan } from "./surface/goals.ts";
import { addNight } from "./surface/night.ts";
import { addProject } from "./surface/project.ts";
import { addRuns } from "./surface/runs.ts";
import { addSetup } from "./surface/setup.ts";
import { addTeam } from "./surface/team.ts";
import { addTrackers } from "./surface/trackers.ts";
import { addViews } from "./surface/views.ts";
import { styleHelp } from "./view/help.ts";

/** Only names and flags are loaded here. A command's code is imported when it runs, so that help is instant. */
export function createProgram(): Command {
  const { version, description } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
  const program = new Command("slipway").description(description).version(version).exitOverride();
  styleHelp(program);
  for (const add of [
    addEveryday,
    addRuns,
    addViews,
    addEvidence,
    addNight,
    addProject,
    addGoals,
    addTeam,
    addSetup,
    addTrackers,
    addFleet,
  ])
    add(program);
  addScan(program);
  addCompletion(program);
  program.showHelpAfterError("`slipway help` lists the commands.");
  for (const command of program.commands)
    command.showHelpAfterError(`Nothing was changed. \`slipway help ${command.name()}\` gives its options.`);
  return program;
}
