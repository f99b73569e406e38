import { type Command, Option } from "commander";
import { TRACKERS } from "../../sources/trackers/all.ts";
import { type CommonFlags, lazily, positiveNumber, wholeNumber, withCommon } from "./flags.ts";

export interface PullRequestFlags extends CommonFlags {
  pr?: boolean;
  remote?: string;
  watch?: boolean;
  maxRounds?: number;
  waitMinutes?: number;
  envFile?: string;
  partial?: boolean;
  sandbox: boolean;
}

export function addTrackers(program: Command): void {
  const named = (name: string): Command => program.commands.find((command) => command.name() === name) as Command;
  named("build")
    .addOption(new Option("--tracker <name>", "take the work from a tracker").choices(Object.keys(TRACKERS)))
    .option("--project <name>", "a Linear project that exists: its name, id or address")
    .option("--label <name>", "build the open GitHub issues that have this label")
    .option("--issue <number>", "take a GitHub issue as the request: its number or address");

  named("close")
    .option("--pr", "push the run branch and open a pull request, in place of merging")
    .option("--remote <name>", "where --pr pushes (default: origin)")
    .option("--watch", "with --pr: follow CI and review comments, and push fixes")
    .option("--max-rounds <n>", "with --watch: rounds of fixes (default: 3)", wholeNumber)
    .option("--env-file <file>", "with --watch: read model keys from this file")
    .option("--wait-minutes <n>", "with --watch: how long to wait for CI each time (default: 60)", positiveNumber);

  withCommon(program.command("sync").description("send Linear the updates that an outage held back")).action(
    lazily(async () => (await import("../commands/sync.ts")).sync),
  );
}
