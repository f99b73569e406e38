import { type Command, Option } from "commander";
import { SIZES } from "../../core/work.ts";
import { examples } from "../view/help.ts";
import { lazily, wholeNumber, withCommon, withSitting } from "./flags.ts";

export const SCANNABLE = ["status", "usage", "roadmap", "plan", "sprint", "build", "ralph", "qa", "clean"] as const;

const DIR = ["[dir]", "the project's folder, as with -C"] as const;
const RUN_OR_DIR = ["[run|dir]", "a run's name, or the project's folder (default: the waiting plan)"] as const;
const AGENTS_DIR = ["--agents-dir <dir>", "a folder of role files that win over the project's"] as const;
const RETRY = ["--resume", "also reopen failed tasks, with fresh attempts"] as const;
const SCAN = ["--scan <dir>", "every repository under this folder, with --lanes and --budget shared"] as const;
const ALL = ["--all", "with --scan, other people's repositories too"] as const;

const goals = () => import("../commands/goals.ts");

export function addGoals(program: Command): void {
  program.commandsGroup("Goals:");
  withSitting(
    program
      .command("roadmap")
      .summary("write the project's goal, and the way there")
      .description("Write .slipway/roadmap.md: the goal, the commands that validate it, and the phases.")
      .argument(...DIR)
      .option("--deep", "research on the web first")
      .option("--topic <question>", "write a research note instead; on the web with --deep")
      .addOption(new Option("--topic-file <file>", "the same, with the question in a file").conflicts("topic"))
      .option(...AGENTS_DIR),
  ).action(lazily(async () => (await goals()).roadmap));

  withSitting(
    withPlanning(program.command("plan"))
      .summary("plan the next sprint, and stop there")
      .description("Plan the roadmap's next sprint with planner, critic and judge. Nothing is built or approved.")
      .option("--context <file>", "plan from this spec or to-do list instead"),
  )
    .addHelpText("after", examples(["plan", "then approve, then sprint"], ["plan --context TODO.md", "no roadmap"]))
    .action(lazily(async () => (await goals()).plan));

  withCommon(
    program
      .command("approve")
      .description("approve the waiting plan or brief, with your edits")
      .argument(...RUN_OR_DIR),
  ).action(lazily(async () => (await goals()).approve));

  withSitting(
    program
      .command("sprint")
      .description("build the waiting plan, or else .dev/sprint.md")
      .argument(...RUN_OR_DIR)
      .option(...RETRY)
      .option(...AGENTS_DIR),
  ).action(lazily(async () => (await goals()).sprint));

  withSitting(
    withPlanning(program.command("ralph"))
      .summary("run sprints until the roadmap's goal is met")
      .description("Plan, build, validate and evaluate, on one branch, until the roadmap's goal is met.")
      .option("--max-sprints <n>", "pause after this many sprints in all (default: 5)", wholeNumber)
      .option(...RETRY),
  )
    .addHelpText("after", examples(["ralph --yes --budget 60", "unattended; you still close it"]))
    .action(lazily(async () => (await goals()).ralph));

  withSitting(
    program
      .command("portfolio")
      .description("index many projects, and rank their quick wins")
      .argument("[paths...]", "projects' folders")
      .option(...SCAN)
      .option(...ALL)
      .option(...AGENTS_DIR),
  ).action(lazily(async () => (await import("../commands/portfolio.ts")).portfolio));
}

/** Once every command is declared. With `--scan`, another action takes the place of the command's own. */
export function addScan(program: Command): void {
  for (const command of program.commands.filter((known) => SCANNABLE.some((name) => name === known.name()))) {
    command.option(...SCAN);
    if (!command.options.some(({ long }) => long === ALL[0])) command.option(...ALL);
    command.hook("preAction", () => {
      if (command.opts().scan === undefined) return;
      command.action(async () => {
        process.exitCode = await (await import("../commands/scan.ts")).scan(command);
      });
    });
  }
}

function withPlanning(command: Command): Command {
  return command
    .argument(...DIR)
    .option("--new", "begin another run, even if one with this source is open")
    .addOption(new Option("--size <size>", "how much review it gets").choices(SIZES))
    .option(...AGENTS_DIR);
}
