import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";

const KEPT_LENGTH = 1_000_000;

/** Descriptor 3 closes when the host dies, however it dies. The watcher then ends the whole group. */
const WATCHED = '( (read -r -u 3; kill -KILL 0) >/dev/null 2>&1 & ); exec bash -c "$1" 3<&-';

export function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}

/** A command of the project's, in a session of its own and with none of the host's streams. */
export class Job {
  readonly pid: number;
  /** Settles when the command ends, even if what it put in the background goes on. */
  readonly ended: Promise<number>;
  exitCode?: number;
  readonly #child: ChildProcess;
  #output = "";

  /** Without `input`, standard input stays open, as some dev servers quit at its end. */
  constructor(command: string, env: NodeJS.ProcessEnv, input?: string) {
    const child = spawn("bash", ["-c", WATCHED, "bash", command], {
      env,
      detached: true,
      stdio: Array(4).fill("pipe"),
    });
    child.on("error", () => {});
    if (child.pid === undefined) throw new Error("bash could not be started");
    this.#child = child;
    this.pid = child.pid;
    child.stdin.on("error", () => {});
    if (input !== undefined) child.stdin.end(input);
    const drained = [child.stdout, child.stderr].map((stream) => {
      stream.setEncoding("utf8").on("data", (text) => this.#append(text));
      return once(stream, "close");
    });
    this.ended = once(child, "exit").then(async ([code]) => {
      await Promise.race([Promise.allSettled(drained), sleep(200)]);
      this.exitCode = (code as number | null) ?? 128;
      return this.exitCode;
    });
  }

  /** The end of both streams, in the order of arrival. */
  get output(): string {
    return stripVTControlCharacters(this.#output);
  }

  stop(): void {
    // The watcher keeps the group alive until now, so its id cannot have passed to a stranger.
    if (!this.#child.stdio[3]?.destroyed) kill(-this.pid);
    this.#child.stdio[3]?.destroy();
  }

  #append(text: string): void {
    this.#output += text;
    if (this.#output.length > 2 * KEPT_LENGTH) this.#output = this.#output.slice(-KEPT_LENGTH);
  }
}
