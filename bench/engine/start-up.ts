import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Journal } from "../../dist/store/journal.js";
import { makeProject } from "../project.ts";
import { SLIPWAY_CLI } from "../race/contenders.ts";
import { simulatedRun, USUAL_TURNS, writeRun } from "../simulated-run.ts";
import { median, milliseconds } from "./shared.ts";

const REPEATS = 15;

export async function startUp([tasks = 2000]: number[]): Promise<string[]> {
  const project = await makeProject({ "README.md": "" });
  const events = simulatedRun("long", tasks, USUAL_TURNS);
  const copied = writeRun(project.dir, "copied", events);
  const written = join(project.dir, ".slipway/runs/written");
  mkdirSync(written);
  const [first, ...rest] = structuredClone(events);
  const journal = await Journal.open(written, [first]);
  for (const event of rest) journal.record(event);
  await journal.close();
  await project.own();
  const commands = [
    ["-e", "0"],
    [SLIPWAY_CLI, "--help"],
    [SLIPWAY_CLI, "status", "written"],
    [SLIPWAY_CLI, "status", "copied"],
  ];
  const times = commands.map((): number[] => []);
  for (let repeat = 0; repeat < REPEATS; repeat += 1) {
    rmSync(join(copied, "state.cache"), { force: true });
    for (const [index, args] of commands.entries())
      times[index]?.push(await milliseconds(() => project.run([process.execPath, ...args])));
  }
  project.remove();
  const [bare = 0, help = 0, status = 0, cold = 0] = times.map(median);
  return [
    `--help: ${(help / bare).toFixed(1)} times a bare node (${Math.round(bare)} ms).`,
    `status on ${tasks} tasks and ${events.length} events: ${(status / bare).toFixed(1)} times; ${(cold / bare).toFixed(1)} the first time, with no state cache.`,
  ];
}
