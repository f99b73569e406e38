import { deadline } from "../deadline.ts";
import type { Owned } from "../processes.ts";
import { collectOutput } from "../processes-output.ts";
import type { ExecOptions, ExecResult } from "../types.ts";
import type { Network } from "./network.ts";

const MAX_REFUSED_HOSTS = 50;

export async function runToEnd(owned: Owned, options: ExecOptions, network?: Network): Promise<ExecResult> {
  const { signal, timeoutSeconds } = options;
  const started = performance.now();
  const stdout = collectOutput(owned.child.stdout);
  const stderr = collectOutput(owned.child.stderr);
  const refused = new Set<string>();
  const note = (host: string): void => {
    if (refused.size < MAX_REFUSED_HOSTS) refused.add(host);
  };
  let timedOut = false;
  const limit = deadline((timeoutSeconds ?? Number.POSITIVE_INFINITY) * 1000, () => {
    timedOut = owned.child.exitCode === null;
    void owned.stop();
  });
  network?.listeners.add(note);
  signal?.addEventListener("abort", owned.stop);
  owned.child.stdin.end();

  const exitCode = await owned.exited;
  limit.cancel();
  network?.listeners.delete(note);
  signal?.removeEventListener("abort", owned.stop);
  signal?.throwIfAborted();
  const durationMs = Math.round(performance.now() - started);
  return { exitCode, timedOut, durationMs, stdout: stdout(), stderr: stderr(), refusedHosts: [...refused] };
}
