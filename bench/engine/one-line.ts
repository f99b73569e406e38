import { startScriptedModel } from "../../dist/testing/index.js";
import { makeProject } from "../project.ts";
import { SLIPWAY_CLI } from "../race/contenders.ts";
import { projectFiles } from "../race/workload.ts";
import { briskTeam, median, milliseconds } from "./shared.ts";

/** The model answers at once, and the project's own commands are left in the figure. */
export async function oneLine([repeats = 5]: number[]): Promise<string[]> {
  const times: number[] = [];
  let sessions = 0;
  for (let repeat = 0; repeat < repeats; repeat += 1) {
    const model = await startScriptedModel(briskTeam);
    const project = await makeProject(projectFiles(), model.env);
    times.push(await milliseconds(() => project.run([process.execPath, SLIPWAY_CLI, "build", "Add one", "--yes"])));
    const own = await milliseconds(() => project.run(["npm", "test"]));
    sessions = model.requests.filter(({ step }) => step === 0).length;
    console.error(
      `  ${Math.round(times.at(-1) as number)} ms; one run of the project's tests takes ${Math.round(own)} ms`,
    );
    await model.close();
    project.remove();
  }
  return [
    `A one-line request: ${sessions} sessions, ${(median(times) / 1000).toFixed(2)} s in all, with the project's three test runs.`,
  ];
}
