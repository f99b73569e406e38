import { type Command, Option } from "commander";
import { SIZES } from "../../core/work.ts";
import { EVERYDAY, examples } from "../view/help.ts";
import { collect, hidden, lazily, wholeNumber, withCommon, withSitting } from "./flags.ts";

export const RUN_ARGUMENT = ["[run]", "the run's name (default: the latest open one)"] as const;

export function addEveryday(program: Command): void {
  program.commandsGroup(EVERYDAY);
  withSitting(
    program
      .command("build")
      .summary("build a request, spec or backlog on a branch")
      .description(
        "Build a request, a spec or a backlog on its own branch. The same command goes on after any interruption.",
      )
      .argument("[request]", "what you want, in your own words")
      .option("--spec <file>", "a spec, plan or backlog; or a template: task_manager, ecommerce, library")
      .option("--context <file>", "a Markdown spec or to-do list; the same as --spec")
      .option("--new-spec <file>", "add this spec's features to the project's")
      .option("--force-spec", "take in a spec that has changed, keeping finished work")
      .option("--features <n>", "how many features to make of a spec in prose", wholeNumber)
      .option("--new", "begin another run, even if one with this source is open")
      .addOption(new Option("--size <size>", "how much planning and review it gets").choices(SIZES))
      .option("--full", "run every role, whatever the size")
      .option("--with <specialist>", "call an enabled tester, pentester or validator", collect)
      .option("--manual", "let --with run one that is not enabled, once")
      .option("--agents-dir <dir>", "a folder of role files that win over the project's"),
  )
    .addOption(hidden("--max-iterations <n>").argParser(wholeNumber))
    .addOption(hidden("--git"))
    .addHelpText(
      "after",
      examples(
        ['build "Add a /health endpoint"', "asks before it builds"],
        ["build --spec sprint.md --yes", "takes the proposed answers"],
        ["build --spec ecommerce -C shop", "a new app, from a template"],
      ),
    )
    .action(lazily(async () => (await import("../commands/build.ts")).build));

  withCommon(
    program
      .command("status")
      .description("show where a run stands")
      .argument(...RUN_ARGUMENT),
  )
    .option("--all", "list every run")
    .option("-w, --watch", "keep it up to date, until the run stops")
    .addHelpText(
      "after",
      examples(["status --watch", "follow a run from another terminal"], ["status --all", "every run of the project"]),
    )
    .action(lazily(async () => (await import("../commands/status.ts")).status));

  withCommon(
    program
      .command("diff")
      .description("show what close would merge")
      .argument(...RUN_ARGUMENT),
  )
    .option("--stat", "only the files, and how much each changed")
    .addHelpText("after", examples(["diff --stat", "which files changed"], ["diff > run.patch", "save it as a patch"]))
    .action(lazily(async () => (await import("../commands/diff.ts")).diff));

  withCommon(
    program
      .command("close")
      .description("merge an approved run into your branch")
      .argument(...RUN_ARGUMENT),
  )
    .option("--partial", "merge what has landed and been reviewed, and list what is missing")
    .option("--no-sandbox", "only for a throwaway container")
    .addHelpText(
      "after",
      examples(["close", "merge the latest run"], ["close --partial", "keep the good part of a rejected run"]),
    )
    .action(lazily(async () => (await import("../commands/close.ts")).close));

  withSitting(
    program
      .command("resume")
      .description("go on with a paused run")
      .argument(...RUN_ARGUMENT)
      .option("--answer <text>", "answer a question; give it once for each, in order", collect)
      .option("--task <id>", "the task that --answer or --retry is for")
      .option("--retry", "reopen failed tasks, with fresh attempts")
      .option("--skip <task>", "go on without this task and its criteria", collect),
  )
    .addHelpText(
      "after",
      examples(
        ["resume --budget 50", "go on, with a higher cap"],
        ['resume --task login --answer "Use OAuth"', "answer a task's question"],
        ["resume --retry", "try the failed tasks again"],
      ),
    )
    .action(lazily(async () => (await import("../commands/resume.ts")).resume));
}
