import { Argument, type Command, Option } from "commander";
import { SPECIALISTS } from "../../core/team.ts";
import { SIZES } from "../../core/work.ts";
import { examples } from "../view/help.ts";
import { RUN_ARGUMENT } from "./everyday.ts";
import { lazily, withCommon, withSitting } from "./flags.ts";

export function addTeam(program: Command): void {
  program.commandsGroup("Team:");
  withSitting(
    program
      .command("brief")
      .summary("turn raw notes into a brief, and build from it once approved")
      .description("Frame raw notes as a brief, refine it, and wait for approval. The run then starts from the brief.")
      .argument("<files...>", "notes, transcripts or tickets, as text")
      .option("--new", "begin another run, even if one with these files is open")
      .addOption(new Option("--size <size>", "how much planning and review it gets").choices(SIZES))
      .option("--agents-dir <dir>", "a folder of role files that win over the project's"),
  )
    .addHelpText(
      "after",
      examples(
        ["brief call.txt ideas.md", "write the brief, and wait"],
        ['revise "Leave out exports"', "have it changed"],
        ["resume --yes", "approve it, and build"],
      ),
    )
    .action(lazily(async () => (await import("../commands/team.ts")).brief));

  withCommon(
    program
      .command("consult")
      .summary("ask a consultant, for the run's dossier")
      .description("Ask a read-only consultant. In an open run, its advice joins the dossier, which later roles read.")
      .argument("<role>", "analyst, architect, discovery, pm, scope-check or ux")
      .argument("<question>", "what you want to know")
      .argument(...RUN_ARGUMENT),
  )
    .option("--env-file <file>", "read model keys from this file")
    .option("--no-sandbox", "only for a throwaway container; it shows in the report")
    .option("-q, --quiet", "leave out the agent's activity")
    .addHelpText("after", examples(['consult ux "Where should the filter go?"', "advice for the open run"]))
    .action(lazily(async () => (await import("../commands/team.ts")).consult));

  withSitting(
    program
      .command("specialist")
      .summary("call a specialist to review a run")
      .description("Call a specialist to review a run. The gate then waits for it, and for its findings to be mended.")
      .addArgument(new Argument("<name>", "which one").choices(SPECIALISTS))
      .argument(...RUN_ARGUMENT)
      .option("--manual", "run it once, though it is not enabled"),
  )
    .addHelpText("after", examples(["specialist pentester --manual", "one pass, with no change to any setting"]))
    .action(lazily(async () => (await import("../commands/team.ts")).specialist));
}
