import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { deadline } from "./deadline.ts";

export interface Owned {
  child: ChildProcessWithoutNullStreams;
  /** Its exit code, once its output has ended. Undefined after a signal, or when it could not start. */
  exited: Promise<number | undefined>;
  /** Ends it, and its whole process group. */
  stop(): Promise<void>;
}

/** Only Slipway holds the other end of descriptor 3, so the read returns when Slipway dies, however it dies. */
const WATCHED = `(trap '' HUP INT TERM; read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-`;

/** How long a process that left the group may keep the output open. */
const DRAIN_MS = 2000;

/** Starts a program in a process group of its own, which ends when the program ends, or when Slipway does. */
export function spawnOwned(
  file: string,
  args: string[],
  options: { cwd?: string; env: Record<string, string | undefined> },
): Owned {
  const child = spawn("/bin/sh", ["-c", WATCHED, "slipway", file, ...args], {
    cwd: options.cwd,
    env: options.env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  }) as ChildProcessWithoutNullStreams;
  // A write to a program that has just ended is told by `exited`.
  child.stdin.on("error", () => {});
  const exited = new Promise<number | undefined>((resolve) => {
    child.on("error", () => resolve(undefined));
    child.once("exit", (code) => {
      killGroup(child.pid);
      const drain = deadline(DRAIN_MS, () => {
        for (const stream of child.stdio) stream?.destroy();
      });
      child.once("close", () => {
        drain.cancel();
        resolve(code ?? undefined);
      });
    });
  });
  return {
    child,
    exited,
    async stop() {
      if (child.exitCode === null && child.signalCode === null) killGroup(child.pid);
      await exited;
    },
  };
}

function killGroup(leader: number | undefined): void {
  try {
    if (leader) process.kill(-leader, "SIGKILL");
  } catch {
    // The group is empty already.
  }
}
