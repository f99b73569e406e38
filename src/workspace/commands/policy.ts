import { basename } from "node:path";
import { PUBLISH_COMMANDS } from "../../core/publishing.ts";
import type { CommandsConfig } from "../../store/config/types.ts";
import { refuseGit, withoutGitOptions } from "./git.ts";
import { afterOptions, parseCommands } from "./parse.ts";

/** The runtime passes a command as one argument, which Linux limits to 128 KiB. */
const MAX_COMMAND_LENGTH = 100_000;

const REFUSED: { prefixes: string; hint: string }[] = [
  {
    prefixes: "sudo, doas, su, pkexec",
    hint: "Nothing here runs with more rights. Install tools into the project, or say in your answer what the machine lacks.",
  },
  {
    prefixes: "pkill, killall, killall5, fuser -k",
    hint: "It could end another lane's process. Keep the id (`cmd & pid=$!`) and run `kill $pid`. What a command starts also ends with it.",
  },
  {
    prefixes: PUBLISH_COMMANDS,
    hint: "A person decides what is published. To check a package, build it or use `--dry-run`.",
  },
];

/** Options that come before a package manager's verb, and take a value. */
const VALUED_OPTIONS = ["--prefix", "--registry", "--workspace", "-w", "--filter", "-F", "--cwd", "--dir", "-C"];

/** They run no program, so a strict list need not name them. */
const HARMLESS = new Set(["cd", "pwd", "echo", "printf", "true", "false", ":", "test", "[", "exit"]);

/** Gives a hint when it refuses. The sandbox is the boundary; this tells an agent early what to do instead. */
export function refuseCommand(command: string, config: CommandsConfig): string | undefined {
  if (command.length > MAX_COMMAND_LENGTH) {
    return `The command is longer than ${MAX_COMMAND_LENGTH} characters. Write long text to a file with the file tools.`;
  }
  try {
    const { commands, errors } = parseCommands(command);
    for (const words of commands) {
      const hint = refuseWords(words, config);
      if (hint) return hint;
    }
    if (errors.length > 0) return `The command cannot be checked: ${errors[0]}. Mend it, or write it more simply.`;
    return undefined;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return "The command is nested too deeply to check. Write it more simply.";
  }
}

function refuseWords(words: string[], { deny, allow }: CommandsConfig): string | undefined {
  const [path = "", ...args] = words;
  const name = basename(path);
  const bare = bareWords(words);
  const matches = (prefix: string): boolean => [words, [name, ...args], bare].some((form) => startsWith(form, prefix));

  const gitHint = name === "git" ? refuseGit(args) : undefined;
  if (gitHint) return gitHint;
  for (const { prefixes, hint } of REFUSED) {
    const prefix = prefixes.split(/,\s+/).find(matches);
    if (prefix && !(prefix.endsWith(" publish") && args.includes("--dry-run")))
      return `\`${prefix}\` is refused. ${hint}`;
  }
  const denied = deny.find(matches);
  if (denied) return `\`${denied}\` is refused by this project's settings. Find another way, or say why you need it.`;
  if (allow && !HARMLESS.has(path) && !allow.some((prefix) => startsWith(words, prefix))) {
    return `\`${words.slice(0, 2).join(" ")}\` is not on this project's list of commands: ${allow.join(", ")}.`;
  }
  return undefined;
}

/** The program's name, then its words from the verb on. */
export function bareWords([path = "", ...args]: string[]): string[] {
  const name = basename(path);
  return [name, ...(name === "git" ? withoutGitOptions(args) : afterOptions(args, VALUED_OPTIONS))];
}

function startsWith(words: string[], prefix: string): boolean {
  return prefix
    .trim()
    .split(/\s+/)
    .every((word, index) => word === words[index]);
}
