import type { Command } from "commander";
import { lazily, withCommon } from "./flags.ts";

export function addSetup(program: Command): void {
  program.commandsGroup("Set-up and upkeep:");
  withCommon(
    program.command("validate").description("say whether a spec or backlog can be built from").argument("<file>"),
  ).action(lazily(async () => (await import("../commands/validate.ts")).validate));

  withCommon(program.command("clean").description("remove idle lanes, saving any work in them")).action(
    lazily(async () => (await import("../commands/clean.ts")).clean),
  );
}
