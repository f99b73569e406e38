import { startScriptedModel } from "../../dist/testing/index.js";
import { makeProject } from "../project.ts";
import { SLIPWAY_CLI } from "../race/contenders.ts";
import { projectFiles } from "../race/workload.ts";
import { briskTeam, eventsOf, planOf } from "./shared.ts";

const DEPENDENCY_FILES = 10_000;

/** From a task's start to its first model request: the lane, the sandbox and the runtime. */
export async function bigLane([size = 50_000]: number[]): Promise<string[]> {
  const model = await startScriptedModel(briskTeam);
  const bulk = Array.from({ length: size }, (_, index) => [`lib/${index % 500}/file-${index}.txt`, `${index}\n`]);
  const install = `for n in $(seq ${DEPENDENCY_FILES / 20}); do mkdir -p node_modules/p$n && (cd node_modules/p$n && touch $(seq 20)); done`;
  const files = {
    ...projectFiles(),
    ...Object.fromEntries(bulk),
    ".gitignore": "node_modules\nplan.md\n",
    ".slipway/config.toml": `setup = [${JSON.stringify(install)}]\n`,
    "plan.md": planOf(["first", "second [depends: first]"]),
  };
  const project = await makeProject(files, model.env);
  await project.run([process.execPath, SLIPWAY_CLI, "build", "--spec", "plan.md", "--yes", "--lanes", "1"]);
  const starts = eventsOf(project).filter((event) => event.type === "step.started" && event.step.kind === "develop");
  const [first, second] = model.requests
    .filter(({ role, step }) => role === "developer" && step === 0)
    .map(({ at }, index) => ((at - (starts[index]?.at ?? 0)) / 1000).toFixed(2));
  await model.close();
  project.remove();
  return [
    `With ${size} files and ${DEPENDENCY_FILES} installed: a lane's first task reaches the model in ${first} s, its second in ${second} s.`,
  ];
}
