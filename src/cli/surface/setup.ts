import type { Command } from "commander";
import { lazily, wholeNumber, withCommon } from "./flags.ts";

export function addSetup(program: Command): void {
  program.commandsGroup("Set-up and upkeep:");
  program
    .command("demo")
    .description("watch a small app being built, with a scripted model and no account")
    .option("-C, --project-dir <dir>", "a new or empty folder for it (default: a temporary one)")
    .option("--json", "print one JSON object; progress goes to stderr")
    .option("--no-sandbox", "only for a throwaway container")
    .option("-q, --quiet", "leave out the agents' activity")
    .action(lazily(async () => (await import("../commands/demo.ts")).demo));

  withCommon(program.command("doctor").description("say whether a run could start here, and what to mend"))
    .option("--provider <name>", "for a run on this provider")
    .option("--env-file <file>", "read model keys from this file")
    .option("--no-sandbox", "only for a throwaway container")
    .action(lazily(async () => (await import("../commands/doctor.ts")).doctor));

  withCommon(
    program
      .command("validate")
      .description("say whether a spec or backlog can be built from")
      .argument("[file]", "a file or template (default: the one that a bare `build` would take)")
      .option("--deep", "ask the spec-reviewer too; it calls a model")
      .option("--env-file <file>", "with --deep, read model keys from this file"),
  ).action(lazily(async () => (await import("../commands/validate.ts")).validate));

  program
    .command("allow")
    .description("let sandboxed commands reach a host, port or path, in your own config")
    .argument("[host]", "such as example.com or *.example.com")
    .option("--port <n>", "a port on this machine, such as a database's", wholeNumber)
    .option("--path <path>", "a file or folder to read and write")
    .option("--json", "print one JSON object")
    .action(lazily(async () => (await import("../commands/allow.ts")).allow));

  withCommon(program.command("clean").description("remove idle lanes, saving any work in them")).action(
    lazily(async () => (await import("../commands/clean.ts")).clean),
  );
}
