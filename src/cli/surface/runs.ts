import type { Command } from "commander";
import { examples } from "../view/help.ts";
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
    .addHelpText(
      "after",
      examples(
        ["logs -f --task login", "follow one task"],
        ["logs --role qa", "what QA did, and how to open its sessions"],
      ),
    )
    .action(lazily(async () => (await import("../commands/logs.ts")).logs));

  withSitting(
    program
      .command("revise")
      .description("give a run more instructions, and go on")
      .argument("<instructions>", "what should change")
      .argument(...RUN_ARGUMENT),
  )
    .addHelpText("after", examples(['revise "Return 404 for an unknown id"', "built and reviewed too"]))
    .action(lazily(async () => (await import("../commands/resume.ts")).revise));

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
