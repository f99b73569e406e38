// Finds what the validate commands run, so that it can be held as it is now.
import { lstatSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import type { Yardstick } from "../core/goal.ts";
import { parseJson } from "../core/json.ts";
import { commandPublishes } from "../core/publishing.ts";
import { isShareable } from "../store/inside.ts";
import { readTextFile } from "../store/read-file.ts";
import { parseCommands } from "../workspace/commands/parse.ts";
import { bareWords } from "../workspace/commands/policy.ts";

const LARGEST_SCRIPT = 1024 * 1024;
const SHELL = /^(bash|sh|zsh|dash|source|\.)$/;
const INTERPRETER = /^(node|tsx|bun|python[\d.]*|ruby|perl|php|bats)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
/** Running the product is no reason to freeze it. */
const PRODUCT = /(^|\/)(src|lib|bin|app|cmd|dist)\/|(^|\/)(main|index|cli|app|server|manage|__main__)\.\w+$/;
const TEST = /(^|\/)(tests?|__tests__|e2e|spec)\/|[._-](test|spec)\.\w+$|(^|\/)test_[^/]*$/;
const READS_ONLY = /^(test|\[|grep|rg|cat|ls|wc|head|tail|diff|cmp|git)$/;

/** Read from the person's checkout, since a script beside an untracked roadmap may be untracked too. */
export function yardstickOf(root: string, all: string[]): Yardstick {
  const files = new Map<string, Yardstick["files"][number]>();
  const scripts = new Map<string, Yardstick["scripts"][number]>();
  const parked = all.filter((command) => {
    const walk = new Walk(root);
    walk.script(command, ".");
    if (walk.publishes) return true;
    for (const [key, file] of walk.files) files.set(key, file);
    for (const [key, script] of walk.scripts) scripts.set(key, script);
    return false;
  });
  const commands = all.filter((command) => !parked.includes(command));
  return { commands, parked, files: [...files.values()], scripts: [...scripts.values()] };
}

/** What is wrong with commands that a model proposed. */
export function unfitCommands(commands: string[]): string | undefined {
  if (commands.length === 0 || commands.some((command) => !command.trim()))
    return "Give at least one validate command, and no empty one.";
  const problems = commands.flatMap((command) => {
    const { commands: simple, errors } = parseCommands(command);
    if (errors.length > 0) return `${command} is not valid shell: ${errors[0]}`;
    return simple.some(publishes) ? `${command} publishes or deploys, which a validate command must not.` : [];
  });
  return problems.join("\n") || undefined;
}

/** Follows one command through shell scripts and package scripts. */
class Walk {
  readonly files = new Map<string, Yardstick["files"][number]>();
  readonly scripts = new Map<string, Yardstick["scripts"][number]>();
  publishes = false;
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  script(text: string, from: string): void {
    let cwd = from;
    for (const words of parseCommands(text).commands) {
      this.publishes ||= publishes(words);
      if (words[0] === "cd") cwd = this.#folder(cwd, words[1]);
      else this.#command(words, cwd);
    }
  }

  #command([program = "", ...args]: string[], cwd: string): void {
    const name = basename(program);
    const [, first = "", second = ""] = bareWords([program, ...args]);
    if (/^(uv|poetry|pipenv)$/.test(name) && first === "run") this.#command(args.slice(args.indexOf("run") + 1), cwd);
    if (PACKAGE_MANAGER.test(name)) this.#packageScript(/^run(-script)?$/.test(first) ? second : first, cwd);
    if (
      name === "make" &&
      this.#read(join(cwd, "Makefile"))
        ?.match(/^[\w.-]+(?=:)/gm)
        ?.some((target) => !first || target === first)
    )
      this.#hold("Makefile", cwd);
    const run = SHELL.test(name) || INTERPRETER.test(name) ? first : program.includes("/") ? program : undefined;
    if (run && (!PRODUCT.test(run) || TEST.test(run))) this.#hold(run, cwd, SHELL.test(name));
    if (!READS_ONLY.test(name)) for (const arg of args) if (TEST.test(arg)) this.#hold(arg.replace(/::.*/, ""), cwd);
  }

  #hold(name: string, cwd: string, isShell = false): void {
    const path = join(cwd, name);
    const text = isAbsolute(name) || this.files.has(path) ? undefined : this.#read(path);
    if (text === undefined) return;
    this.files.set(path, { path, text, executable: (lstatSync(join(this.#root, path)).mode & 0o100) !== 0 });
    if (isShell || /^#!.*\b(ba|z|da)?sh\b/.test(text)) this.script(text, cwd);
  }

  #packageScript(name: string, cwd: string): void {
    const manifest = join(cwd, "package.json");
    const known = packageScripts(this.#read(manifest));
    // One that is missing, or is npm's placeholder, is part of the work.
    if (!known.has(name) || known.get(name)?.includes("no test specified")) return;
    for (const each of [`pre${name}`, name, `post${name}`]) {
      const [key, text] = [`${manifest}:${each}`, known.get(each)];
      if (this.scripts.has(key)) continue;
      this.scripts.set(key, { manifest, name: each, text });
      if (text !== undefined) this.script(text, dirname(manifest));
    }
  }

  /** A folder that is worked out as the script runs is most often the project's own. */
  #folder(cwd: string, name = ""): string {
    return /[$`]/.test(name) ? "." : join(cwd, name);
  }

  #read(path: string): string | undefined {
    if (/(^|\/)(\.\.|\.git|node_modules|\.?venv)(\/|$)/.test(path)) return undefined;
    const full = join(this.#root, path);
    try {
      const stats = lstatSync(full);
      const text =
        stats.isFile() && stats.size <= LARGEST_SCRIPT && isShareable(this.#root, full) && readTextFile(full);
      return text === false || text.includes("\0") ? undefined : text;
    } catch {
      // A word that names no file.
      return undefined;
    }
  }
}

function publishes(words: string[]): boolean {
  const [program = "", ...args] = words;
  return !args.includes("--dry-run") && [[basename(program), ...args], bareWords(words)].some(commandPublishes);
}

function packageScripts(manifest = ""): Map<string, string> {
  const scripts = parseJson<{ scripts?: object }>(manifest)?.scripts ?? {};
  return new Map(Object.entries(scripts).map(([name, text]) => [name, String(text)]));
}
