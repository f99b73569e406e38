import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { packageRoot } from "../store/home.ts";
import { addEveryday } from "./surface/everyday.ts";
import { addEvidence } from "./surface/evidence.ts";
import { addGoals } from "./surface/goals.ts";
import { addNight } from "./surface/night.ts";
import { addProject } from "./surface/project.ts";
import { addRuns } from "./surface/runs.ts";
import { addSetup } from "./surface/setup.ts";
import { addViews } from "./surface/views.ts";

/** Only names and flags are loaded here. A command's code is imported when it runs, so that help is instant. */
export function createProgram(): Command {
  const { version, description } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
  const program = new Command("slipway").description(description).version(version).exitOverride();
  for (const add of [addEveryday, addRuns, addViews, addEvidence, addNight, addProject, addGoals, addSetup])
    add(program);
  return program;
}
