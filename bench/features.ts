// What every feature costs, on a small and a large input: npm run bench:features -- [scene] [part of a row's name]
// docs/benchmarks.md has the method.
import { startScriptedModel } from "../dist/testing/index.js";
import { type Cost, commandCost, least } from "./features/measure.ts";
import { SCENES, type Scene } from "./features/scenes.ts";
import { wholeTeam } from "./features/team.ts";
import { makeProject } from "./project.ts";

const [name, only = ""] = process.argv.slice(2);
const chosen = Object.entries(SCENES).filter(([known]) => name === undefined || known === name);
if (chosen.length === 0) throw new Error(`Choose one of: ${Object.keys(SCENES).join(", ")}.`);

const model = await startScriptedModel(wholeTeam);
try {
  const bare = await bareNode();
  console.log(`A bare node takes ${bare.cpuMs.toFixed(0)} ms of processor time, which is the unit below.`);
  for (const [, scene] of chosen) {
    const small = new Map<string, Cost>();
    for await (const [row, cost] of costsAt(scene, scene.sizes[0])) small.set(row, cost);
    console.log(`\n| ${scene.unit} | ${scene.sizes.join(" | ")} | growth | clock, ms | MB |\n|---|${"--:|".repeat(5)}`);
    for await (const [row, { cpuMs, clockMs, megabytes }] of costsAt(scene, scene.sizes[1])) {
      const smallMs = (small.get(row) as Cost).cpuMs;
      const ratios = [smallMs / bare.cpuMs, cpuMs / bare.cpuMs, cpuMs / smallMs].map((ratio) => ratio.toFixed(1));
      console.log(`| ${[row, ...ratios, clockMs.toFixed(0), megabytes?.toFixed(0) ?? ""].join(" | ")} |`);
    }
  }
} finally {
  await model.close();
}

async function bareNode(): Promise<Cost> {
  const project = await makeProject({ "README.md": "" });
  return least(15, () => commandCost(project, ["-e", "0"])).finally(project.remove);
}

async function* costsAt({ files, prepare, rows }: Scene, size: number): AsyncIterable<[string, Cost]> {
  const project = await makeProject(files(size), model.env);
  try {
    await prepare?.(project, size);
    for (const row of rows) if (row.name.includes(only)) yield* row.measure(project);
  } finally {
    project.remove();
  }
}
