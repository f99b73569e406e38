import { type Command, Option } from "commander";
import { RUN_ARGUMENT } from "./everyday.ts";
import { lazily, withCommon, withSitting } from "./flags.ts";

export function addEvidence(program: Command): void {
  program.commandsGroup("Evidence:");
  withSitting(
    program
      .command("qa")
      .summary("verify the project as it stands")
      .description(
        "Verify the project at HEAD: its checks, its kept stories and each criterion of its backlog. " +
          "Marks and new stories wait on a branch for `slipway close`.",
      )
      .option("--feature-id <id>", "only this criterion")
      .option("--regression", "only the tests and stories that passed before; no model is called")
      .option("--spec <file>", "the backlog (default: feature_list.json, or another that is found)"),
  ).action(lazily(async () => (await import("../commands/qa.ts")).qa));

  withCommon(
    program
      .command("report")
      .description("show a run's evidence, as Markdown, JSON or HTML")
      .argument(...RUN_ARGUMENT),
  )
    .option("--feature-id <id>", "only this criterion")
    .addOption(new Option("--html", "one page that needs no server").conflicts(["json", "featureId"]))
    .option("-o, --output <file>", "write it to this file")
    .action(lazily(async () => (await import("../commands/report.ts")).report));
}
