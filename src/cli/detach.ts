// `--detach`: all that can go wrong before spending happens in the foreground. The first model call is another process's.
import { once } from "node:events";
import { openSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Provider } from "../agents/provider.ts";
import { routerFor } from "../agents/routing.ts";
import { UsageError } from "../core/errors.ts";
import { spawnResume } from "../engine/background.ts";
import { HAND_OVER } from "../engine/executor.ts";
import { loadConfig } from "../store/config/load.ts";
import { lockPath } from "../store/journal-reader.ts";
import { holderOf } from "../store/lock.ts";
import { LOG_FILE } from "../store/prune-runs.ts";
import { projectRoot, runDir } from "../store/runs.ts";
import type { SittingFlags } from "./surface/flags.ts";

export interface Detached {
  pid: number;
  log: string;
}

/** Names who pays as the real provider does. In place of a model call, it ends the sitting. */
export function providerUntilSpending({ projectDir = ".", envFile }: SittingFlags, sitting: AbortController): Provider {
  const root = projectRoot(projectDir);
  return {
    account: (model, inUse) => routerFor(loadConfig(root), { root, envFile }).account(model, inUse),
    async run({ signal }) {
      sitting.abort(HAND_OVER);
      if (!signal.aborted) await once(signal, "abort");
      throw signal.reason;
    },
  };
}

/** Starts `resume` with no terminal, and returns once that process holds the run. */
export async function resumeInBackground(run: string, flags: SittingFlags): Promise<Detached> {
  const root = projectRoot(flags.projectDir ?? ".");
  const dir = runDir(root, run);
  const log = join(dir, LOG_FILE);
  const child = spawnResume(root, run, sittingFlags(flags), openSync(log, "a"));
  await once(child, "spawn");
  while (holderOf(lockPath(dir)) !== String(child.pid)) {
    if (child.exitCode !== null || child.signalCode !== null)
      throw new UsageError(
        `Run ${run} could not go on in the background.`,
        `The reason is at the end of ${log}. Nothing is lost: \`slipway resume\` goes on here.`,
      );
    await setTimeout(25);
  }
  child.unref();
  return { pid: child.pid as number, log };
}

/** The other flags hold for the rest of the run, so the journal has them. */
function sittingFlags({ yes, autoApprove, quiet, sandbox, envFile, maxSessions, auto, step }: SittingFlags): string[] {
  const flags = [
    (yes || autoApprove) && "--yes",
    quiet && "--quiet",
    auto && "--auto",
    step && "--step",
    !sandbox && "--no-sandbox",
    envFile && `--env-file=${resolve(envFile)}`,
    maxSessions && `--max-sessions=${maxSessions}`,
  ];
  return flags.filter((flag): flag is string => Boolean(flag));
}
