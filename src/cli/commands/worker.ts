import { resolve } from "node:path";
import { EXIT } from "../../core/exit.ts";
import { runWorker } from "../../fleet/worker.ts";
import { loadConfig } from "../../store/config/load.ts";
import { openRepo } from "../../workspace/git/repo.ts";
import { interruption } from "../interrupt.ts";
import { tell } from "../output.ts";
import type { WorkerFlags } from "../surface/fleet.ts";

export async function worker(flags: WorkerFlags): Promise<number> {
  const { temporal: address, remote, taskQueue, name, lanes } = flags;
  const repo = await openRepo(resolve(flags.projectDir ?? "."));
  const config = loadConfig(repo.root, { overrides: flags.sandbox ? {} : { sandbox: { enabled: false } } });
  const envFile = flags.envFile && resolve(flags.envFile);
  config.warnings.forEach(tell);
  await runWorker({
    ...{ repo, config, address, remote, taskQueue, name, lanes, tell },
    envFile,
    signal: interruption(),
  });
  return EXIT.ok;
}
