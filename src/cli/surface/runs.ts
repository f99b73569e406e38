import type { Command } from "commander";
import { RUN_ARGUMENT } from "./everyday.ts";
import { lazily, withCommon, withSitting } from "./flags.ts";

export function addRuns(program: Command): void {
  program.commandsGroup("More on a run:");
  withCommon(
    program
      .command("logs")
      .description("print what a run and its agents did")
      .argument(...RUN_ARGUMENT),
  )
    .option("-f, --follow", "keep printing while the run goes on")
    .option("--task <id>", "only this task")
    .option("--role <name>", "only this role")
    .action(lazily(async () => (await import("../commands/logs.ts")).logs));

  withSitting(
    program
      .command("revise")
      .description("give a run more instructions, and go on")
      .argument("<instructions>", "what should change")
      .argument(...RUN_ARGUMENT),
  ).action(lazily(async () => (await import("../commands/resume.ts")).revise));

  withCommon(
    program
      .command("stop")
      .description("save a running run's work, and pause it")
      .argument(...RUN_ARGUMENT),
  ).action(lazily(async () => (await import("../commands/stop.ts")).stop));

  withCommon(
    program
      .command("discard")
      .description("give a run up, and remove its branch")
      .argument(...RUN_ARGUMENT),
  ).action(lazily(async () => (await import("../commands/discard.ts")).discard));
}
