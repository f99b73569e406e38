import { type Command, Option } from "commander";
import { RUN_ARGUMENT } from "./everyday.ts";
import { lazily, withCommon } from "./flags.ts";

const DETACHABLE = ["build", "resume", "revise"];

export function addNight(program: Command): void {
  for (const command of program.commands.filter((known) => DETACHABLE.includes(known.name())))
    command.option("--detach", "go on in the background, once all is ready for the first model call");

  program.commandsGroup("More on a run:");
  withCommon(
    program
      .command("usage")
      .description("show tokens, calls and cost")
      .argument(...RUN_ARGUMENT)
      .addOption(
        new Option("--by <what>", "one row for each (default: role)").choices([
          "run",
          "role",
          "task",
          "model",
          "endpoint",
        ]),
      )
      .option("--all", "every run of the project"),
  ).action(lazily(async () => (await import("../commands/usage.ts")).usage));
}
