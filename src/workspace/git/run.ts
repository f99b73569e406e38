import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { UsageError } from "../../core/errors.ts";

export interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  /** Settings for this call alone. */
  config?: Record<string, string>;
  /** Exit codes, beside 0, that are an answer and not a failure. */
  allow?: number[];
  /** Another work tree than the user's. The git folder is always named: a `.git` that an agent wrote is never read. */
  at?: Location;
  /** It may ask for a passphrase. */
  needsTerminal?: boolean;
}

export interface Location {
  gitDir: string;
  workTree: string;
  index?: string;
  /** The descriptor of a lane's lock. Git inherits it, so the lane stays claimed should git outlive Slipway. */
  lock?: number;
}

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

export class GitError extends Error {
  override name = "GitError";
  readonly stderr: string;

  constructor(command: string | undefined, stderr: string) {
    super(`git ${command} failed: ${stderr.trim().slice(-2000)}`);
    this.stderr = stderr;
  }
}

const ALWAYS = {
  "core.hooksPath": "/dev/null",
  "core.fsmonitor": "false",
  "core.quotePath": "false",
  "core.safecrlf": "false",
  "gc.auto": "0",
  "maintenance.auto": "false",
  "submodule.recurse": "false",
  "log.showSignature": "false",
  "i18n.commitEncoding": "UTF-8",
  "i18n.logOutputEncoding": "UTF-8",
  // It would run the user's filters on what agents wrote.
  "merge.renormalize": "false",
};

/** Git's other variables, which a hook or alias that started Slipway may have set, would redirect our commands. */
const INHERITED =
  /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH|CEILING_DIRECTORIES|(AUTHOR|COMMITTER)_(NAME|EMAIL))$/;

function environment({ at, config, env }: GitOptions): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_") || INHERITED.test(name));
  const settings = Object.entries({ ...ALWAYS, ...config });
  // Spread first in a literal, it makes V8 build new hidden classes at each call: over a megabyte of garbage a task.
  return Object.assign(Object.fromEntries(kept), {
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(
      settings.flatMap(([key, value], i) => [
        [`GIT_CONFIG_KEY_${i}`, key],
        [`GIT_CONFIG_VALUE_${i}`, value],
      ]),
    ),
    GIT_DIR: at?.gitDir,
    GIT_WORK_TREE: at?.workTree,
    GIT_INDEX_FILE: at?.index,
    ...env,
  });
}

export function runGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    // In a group of its own, so that Ctrl+C does not end the very command that is saving work.
    const child = spawn("git", args, {
      cwd,
      env: environment(options),
      detached: !options.needsTerminal,
      stdio: ["pipe", "pipe", "pipe", options.at?.lock ?? "ignore"],
    }) as ChildProcessWithoutNullStreams;
    const out: Buffer[] = [];
    const err: Buffer[] = [];
    child.on("error", (error) =>
      reject(new UsageError(`git could not start in ${cwd}: ${error.message}.`, "Slipway needs git 2.38 or newer.")),
    );
    child.stdout.on("data", (chunk) => out.push(chunk));
    child.stderr.on("data", (chunk) => err.push(chunk));
    // If git stops reading early, its exit code says why.
    child.stdin.on("error", () => {}).end(options.input);
    child.on("close", (code, signal) => {
      const stderr = Buffer.concat(err).toString();
      if (code === 0 || (code && options.allow?.includes(code))) resolve({ code, stdout: Buffer.concat(out), stderr });
      else reject(new GitError(args[0], stderr || `it ended with ${signal ?? code}`));
    });
  });
}

/** The fields of `-z` output. */
export function fields(output: string | Buffer): string[] {
  return output.toString().split("\0").filter(Boolean);
}

export function nulTerminated(items: string[]): string {
  return items.map((item) => `${item}\0`).join("");
}
