import { type Command, InvalidArgumentError, Option } from "commander";

export interface CommonFlags {
  projectDir?: string;
  json?: boolean;
}

/** For every command that holds a run and calls models. */
export interface SittingFlags extends CommonFlags {
  yes?: boolean;
  autoApprove?: boolean;
  quiet?: boolean;
  provider?: string;
  model?: string;
  lanes?: number;
  budget?: number;
  maxRounds?: number;
  maxSessions?: number;
  timeoutMinutes?: number;
  envFile?: string;
  sandbox: boolean;
  detach?: boolean;
  temporal?: string | false;
  remote?: string;
  taskQueue?: string;
  workerTimeout?: number;
  auto?: boolean;
  step?: boolean;
  manifest?: string;
  /** Specialists to call. */
  with?: string[];
  manual?: boolean;
}

export function positiveNumber(text: string): number {
  const value = Number(text.replace(/^\$/, ""));
  if (!(Number.isFinite(value) && value > 0)) throw new InvalidArgumentError("It must be a number above 0.");
  return value;
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function hidden(flags: string): Option {
  return new Option(flags).hideHelp();
}

export function withCommon(command: Command): Command {
  return command
    .option("-C, --project-dir <dir>", "the project's folder (default: the current one)")
    .option("--json", "print one JSON object; progress goes to stderr");
}

export function withSitting(command: Command): Command {
  return withCommon(command)
    .option("-y, --yes", "take the proposed answers and approve the plan; it never closes")
    .option("--budget <usd>", "the run's spending cap (default: 25)", positiveNumber)
    .option("--lanes <n>", "developers at work at once (default: up to 8)", wholeNumber)
    .option("--provider <name>", "claude (the default), codex, gemini, opencode, or one from your config")
    .option("--model <name>", "the model for every role")
    .option("--max-rounds <n>", "fix rounds for each finding (default: 5)", wholeNumber)
    .option("--max-sessions <n>", "pause after this many developer sessions", wholeNumber)
    .option("--timeout-minutes <n>", "the deadline for one agent session (default: 60)", positiveNumber)
    .option("--step", "pause at the next checkpoint between stages; it wins over --auto")
    .option("--auto", "go on through checkpoints, whatever the project's default")
    .option("--manifest <file>", "an agent-execution-{slug}.json that shapes the team")
    .option("--env-file <file>", "read model keys from this file")
    .option("--no-sandbox", "only for a throwaway container; it shows in the report")
    .option("-q, --quiet", "leave out the agents' activity")
    .addOption(hidden("--auto-approve"));
}

/** A command's action, whose code is imported only now. What it returns is the exit code. */
export function lazily<Arguments extends unknown[]>(
  load: () => Promise<(...given: Arguments) => Promise<number>>,
): (...given: Arguments) => Promise<void> {
  return async (...given) => {
    process.exitCode = await (await load())(...given);
  };
}
