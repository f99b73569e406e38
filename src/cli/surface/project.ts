import type { Command } from "commander";
import { RUN_ARGUMENT } from "./everyday.ts";
import { lazily, wholeNumber, withCommon } from "./flags.ts";

export function addProject(program: Command): void {
  withCommon(
    program
      .command("try")
      .helpGroup("More on a run:")
      .summary("start the run branch's app, or a shell in it")
      .description("Start the run branch's app in the sandbox, where your browser can reach it. Ctrl+C ends it.")
      .argument(...RUN_ARGUMENT),
  )
    .option("--shell", "open a shell there instead")
    .option("--port <n>", "the PORT that the app is given (default: a free one)", wholeNumber)
    .option("--no-sandbox", "run it with all of your own access")
    .action(lazily(async () => (await import("../commands/try.ts")).tryRun));

  withCommon(
    program
      .command("init")
      .helpGroup("Set-up and upkeep:")
      .description("write starter settings and rules; build needs neither"),
  )
    .option("--hooks", "also stop commits that change progress marks by hand")
    .action(lazily(async () => (await import("../commands/init.ts")).init));

  program
    .command("guard", { hidden: true })
    .description("fail if the staged files change progress marks that no run made")
    .action(lazily(async () => (await import("../commands/guard.ts")).guard));
}
