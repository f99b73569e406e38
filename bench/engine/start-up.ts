import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeProject } from "../project.ts";
import { SLIPWAY_CLI } from "../race/contenders.ts";
import { longJournal } from "./long-journal.ts";
import { median, milliseconds } from "./shared.ts";

const REPEATS = 15;

export async function startUp([tasks = 2000, events = 100_000]: number[]): Promise<string[]> {
  const project = await makeProject({ "README.md": "" });
  mkdirSync(join(project.dir, ".slipway/runs/long"), { recursive: true });
  writeFileSync(join(project.dir, ".slipway/runs/long/journal.jsonl"), longJournal("long", tasks, events));
  const commands = [
    ["-e", "0"],
    [SLIPWAY_CLI, "--help"],
    [SLIPWAY_CLI, "status"],
  ];
  const times = commands.map((): number[] => []);
  for (let repeat = 0; repeat < REPEATS; repeat += 1) {
    for (const [index, args] of commands.entries())
      times[index]?.push(await milliseconds(() => project.run([process.execPath, ...args])));
  }
  project.remove();
  const [bare = 0, help = 0, status = 0] = times.map(median);
  return [
    `--help: ${(help / bare).toFixed(1)} times a bare node (${Math.round(bare)} ms).`,
    `status on ${tasks} tasks and ${events} events: ${(status / bare).toFixed(1)} times.`,
  ];
}
