import { type ChildProcess, spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { CLI } from "../store/home.ts";

/** Starts `slipway resume` with no terminal, to outlive this process. It takes over the open file `log`. */
export function spawnResume(root: string, run: string, flags: string[], log: number): ChildProcess {
  const args = [CLI, "resume", "-C", root, ...flags, "--", run];
  const child = spawn(process.execPath, args, { cwd: root, detached: true, stdio: ["ignore", log, log] });
  closeSync(log);
  return child;
}
