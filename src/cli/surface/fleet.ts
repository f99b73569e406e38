import { type Command, InvalidArgumentError } from "commander";
import { examples } from "../view/help.ts";
import { lazily, wholeNumber } from "./flags.ts";

export interface WorkerFlags {
  projectDir?: string;
  temporal: string;
  remote: string;
  taskQueue?: string;
  name?: string;
  lanes: number;
  envFile?: string;
  sandbox: boolean;
}

const TASK_QUEUE = ["--task-queue <name>", "one for each project on the server (default: slipway)", word] as const;

export function addFleet(program: Command): void {
  for (const command of program.commands.filter((each) => ["build", "resume", "ralph"].includes(each.name()))) {
    command
      .option("--temporal <address>", "have a fleet's workers develop, check and review", address)
      .option("--no-temporal", "go on without the fleet")
      .option("--remote <name>", "with --temporal: the git remote through which commits travel", word)
      .option(...TASK_QUEUE)
      .option("--worker-timeout <seconds>", "how long a silent worker keeps its step (default: 30)", patience);
  }

  program
    .command("worker")
    .description("perform a fleet's steps on this machine")
    .requiredOption("--temporal <address>", "Temporal's host and port", address)
    .option("-C, --project-dir <dir>", "a clone of the project (default: the current folder)")
    .option("--remote <name>", "the git remote through which commits travel", word, "origin")
    .option(...TASK_QUEUE)
    .option("--name <name>", "what status calls it (default: host and process id)", word)
    .option("--lanes <n>", "agents at work at once", wholeNumber, 4)
    .option("--env-file <file>", "read model keys from this file")
    .option("--no-sandbox", "only for a throwaway container; it shows in the report")
    .addHelpText("after", examples(["worker --temporal temporal.internal:7233", "in a clone of the project"]))
    .action(lazily(async () => (await import("../commands/worker.ts")).worker));
}

function address(text: string): string {
  if (/^([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?$/i.test(text)) return text;
  throw new InvalidArgumentError("It must be a host and port, such as localhost:7233.");
}

function word(text: string): string {
  if (/^\w[\w./-]{0,79}$/.test(text)) return text;
  throw new InvalidArgumentError("It must be a name of up to 80 letters, digits, dots and dashes.");
}

function patience(text: string): number {
  if (wholeNumber(text) < 5) throw new InvalidArgumentError("It must be 5 or more.");
  return Number(text);
}
