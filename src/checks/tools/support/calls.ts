import { basename, join } from "node:path/posix";
import { type Command, parse, type SyntaxNode } from "unbash";
import { quote } from "../../../core/shell.ts";
import { readManifest } from "../../manifest.ts";

export type Read = (path: string) => Promise<string | undefined>;

/** One program that a command runs, directly or through package scripts. */
export interface Call {
  program: string;
  args: string[];
  /** Variables set for it, as written. */
  variables: string[];
  /** The words up to and including the program, as written. */
  launcher: string[];
  cwd: string;
  /** Where it stands in the check's own command, if it does, and how each argument is written there. */
  source?: { start: number; end: number; args: string[]; redirects: string[] };
  /** It runs scripts that cannot be listed from here, such as those of every workspace. */
  fansOut?: boolean;
}

const LAUNCHER =
  /^(?:npx|pnpx|env|exec|time|cross-env|c8|nyc|dotenv|xvfb-run|uvx|(?:npm|pnpm|yarn) exec|(?:uv|poetry|pdm|pipenv|hatch|coverage) run|python[\d.]* -m)(?= |$)/;
const LAUNCHER_VALUE =
  /^(?:-[erxnp]|--(?:reporter|include|exclude|require|lines|branches|functions|statements|with|extra|group|python|package|source))$/;
const MANAGERS = ["npm", "pnpm", "yarn"];
const FAN_OUT = /^(?:-r|-w|-ws|-F|-C|--(?:recursive|workspaces?|filter|prefix|dir|cwd)(?:=.*)?|workspaces?)$/;
const SCRIPT_RUNNERS = ["turbo", "lerna", "nx", "npm-run-all", "run-s", "run-p", "concurrently", "wireit"];
const CALL_LIMIT = 200;

function commandsIn(node: SyntaxNode): Command[] {
  if (node.type === "Command") return [node];
  if (node.type === "Statement" || node.type === "Redirected") return commandsIn(node.command);
  if (node.type === "Subshell" || node.type === "BraceGroup") return commandsIn(node.body);
  return "commands" in node ? node.commands.flatMap(commandsIn) : [];
}

/** The position of the program, past launchers and their flags. */
function programAt(words: string[]): number {
  let at = 0;
  for (;;) {
    const [word = "", next = ""] = words.slice(at, at + 2);
    const launcher = LAUNCHER.exec(`${basename(word)} ${next}`)?.[0];
    if (launcher) at += launcher.split(" ").length;
    else if (at > 0 && /^(?:-|\w+=)/.test(word)) at += LAUNCHER_VALUE.test(word) ? 2 : 1;
    else return at;
  }
}

function toCall(command: Command, text: string, cwd: string): Call {
  const parts = command.name ? [command.name, ...command.args] : [];
  const words = parts.map((part) => (part.type === "Word" ? part.value : part.text));
  const written = parts.map((part) => part.text);
  const at = programAt(words);
  const assigned = command.prefix.flatMap((part) => (part.type === "Assignment" ? [part.text] : []));
  const redirects = command.redirects.map((redirect) => text.slice(redirect.pos, redirect.end));
  return {
    program: basename(words[at] ?? "").replace(/\.[cm]?js$/, ""),
    args: words.slice(at + 1),
    variables: assigned,
    launcher: written.slice(0, at + 1),
    cwd,
    source: { start: command.pos, end: command.end, args: written.slice(at + 1), redirects },
  };
}

/** Every program that a command runs, in order, following package scripts and their `pre` and `post` hooks. */
export async function callsOf(command: string, cwd: string, read: Read): Promise<Call[]> {
  const calls: Call[] = [];
  const entered = new Set<string>();

  async function visit(text: string, start: string, own: boolean): Promise<void> {
    let dir = start;
    for (const node of commandsIn(parse(text))) {
      const call = toCall(node, text, dir);
      if (call.program === "cd") dir = join(dir, call.args[0] ?? ".");
      else if (calls.length < CALL_LIMIT) await follow(own ? call : { ...call, source: undefined });
    }
  }

  async function follow(call: Call): Promise<void> {
    const { program, args, cwd: dir } = call;
    const runsScript = MANAGERS.includes(program) || (program === "node" && args[0] === "--run");
    const managerArgs = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
    if (SCRIPT_RUNNERS.includes(program) || (runsScript && managerArgs.some((arg) => FAN_OUT.test(arg)))) {
      calls.push({ ...call, fansOut: true });
    } else if (runsScript) {
      const at = args.findIndex((arg) => !/^(?:-|run$|run-script$)/.test(arg));
      const name = args[at] === "t" ? "test" : (args[at] ?? "");
      const rest = args.slice(at + 1).filter((arg) => arg !== "--");
      const { scripts } = await readManifest(read, dir);
      // pnpm and Yarn run an installed program when no script has the name.
      if (typeof scripts[name] !== "string") calls.push({ ...call, program: name, args: rest, source: undefined });
      for (const step of [`pre${name}`, name, `post${name}`]) {
        const script = scripts[step];
        if (typeof script !== "string" || entered.has(join(dir, step))) continue;
        entered.add(join(dir, step));
        await visit(step === name ? `${script} ${quote(...rest)}` : script, dir, false);
      }
    } else {
      // As in `node --experimental-vm-modules node_modules/jest/bin/jest.js`.
      const at =
        program === "node" && !args.includes("--test")
          ? args.findIndex((arg) => /node_modules\/(?:.*\/)?\.?bin\//.test(arg))
          : -1;
      const entry = basename(args[at] ?? "").replace(/\.[cm]?js$/, "");
      const launcher = [...call.launcher, quote(...args.slice(0, at + 1))];
      calls.push(at < 0 ? call : { ...call, program: entry, args: args.slice(at + 1), launcher, source: undefined });
    }
  }

  await visit(command, cwd, true);
  return calls;
}
