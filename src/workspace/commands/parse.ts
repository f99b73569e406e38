import { basename } from "node:path";
import { type Command, parse, type SyntaxNode } from "unbash";

const SHELLS = new Set(["bash", "sh", "zsh", "dash", "ksh"]);

/** Programs that run another, each with those of its options that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    env: "-u -C --unset --chdir",
    xargs: "-a -d -E -I -L -n -P -s",
    timeout: "-k -s --kill-after --signal",
    nice: "-n",
    stdbuf: "-i -o -e",
    exec: "-a",
    time: "-f -o",
    npx: "-p --package",
    command: "",
    builtin: "",
    nohup: "",
    setsid: "",
    corepack: "",
  }).map(([name, options]) => [name, options.split(" ")]),
);

const MAX_DEPTH = 20;

export interface ParsedCommands {
  /** The words of each simple command, at any depth. A wrapper is followed by what it runs. */
  commands: string[][];
  /** Why part of it could not be read. */
  errors: string[];
}

export function parseCommands(script: string): ParsedCommands {
  const found: ParsedCommands = { commands: [], errors: [] };

  function read(text: string, depth: number): void {
    // The parser's fields are lazy, and appear only when a node is serialised.
    JSON.stringify(parse(text), function (this: Record<string, SyntaxNode | undefined>, key, value) {
      const node = this[key];
      if (node?.type === "Script") found.errors.push(...(node.errors ?? []).map((error) => error.message));
      if (node?.type === "Command" && node.name) {
        const args = node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
        add([node.name.value, ...args], inputOf(node), depth);
      }
      return value;
    });
  }

  function add(words: string[], input: string | undefined, depth: number): void {
    const [path, ...args] = words;
    if (path === undefined) return;
    if (depth > MAX_DEPTH) throw new RangeError("The command is nested too deeply.");
    found.commands.push(words);
    const name = basename(path);
    const script = scriptOf(name, args, input);
    if (script !== undefined) read(script, depth + 1);
    for (const inner of wrappedBy(name, args)) add(inner, input, depth + 1);
  }

  read(script, 0);
  return found;
}

function inputOf(command: Command): string | undefined {
  const redirect = command.redirects.findLast(({ type }) => type !== "Redirect");
  return redirect?.type === "HereDoc" ? redirect.body.text : redirect?.target?.value;
}

function scriptOf(name: string, args: string[], input: string | undefined): string | undefined {
  if (name === "eval") return args.join(" ");
  if (name === "trap") return args[0];
  if (!SHELLS.has(name)) return undefined;
  const flag = args.findIndex((arg) => /^-[a-z]+$/.test(arg) && arg.includes("c"));
  if (flag >= 0) return args.slice(flag + 1).find((arg) => !arg.startsWith("-"));
  return args.every((arg) => arg.startsWith("-")) ? input : undefined;
}

function wrappedBy(name: string, args: string[]): string[][] {
  if (name === "find") return findActions(args);
  const valued = WRAPPERS.get(name);
  if (!valued || (name === "command" && /^-[vV]$/.test(args[0] ?? ""))) return [];
  const rest = afterOptions(args, valued);
  if (name === "timeout") return [rest.slice(1)];
  const start = rest.findIndex((word) => !/^\w+=/.test(word));
  return start < 0 ? [] : [rest.slice(start)];
}

function findActions(args: string[]): string[][] {
  const actions: string[][] = [];
  let open: string[] | undefined;
  for (const arg of args) {
    if (arg === ";" || arg === "+") open = undefined;
    else if (open) open.push(arg);
    else if (/^-(exec|ok)(dir)?$/.test(arg)) {
      open = [];
      actions.push(open);
    }
  }
  return actions;
}

/** Drops leading options. Those in `valued` take the next word with them. */
export function afterOptions(args: string[], valued: string[]): string[] {
  let index = 0;
  while (args[index]?.startsWith("-")) index += valued.includes(args[index] ?? "") ? 2 : 1;
  return args.slice(index);
}
