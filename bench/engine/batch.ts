import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startScriptedModel } from "../../dist/testing/index.js";
import { makeProject } from "../project.ts";
import { SLIPWAY_CLI } from "../race/contenders.ts";
import { projectFiles } from "../race/workload.ts";
import { briskTeam, eventsOf, planOf } from "./shared.ts";

const TASKS = 16;

/** The suite's time is spent before any test, so narrowing a run to some files saves none of it. */
export async function batch([suiteSeconds = 30]: number[]): Promise<string[]> {
  const ids = Array.from({ length: TASKS }, (_, index) => `part-${index + 1}`);
  const waiting: Array<() => void> = [];
  const model = await startScriptedModel(async (turn) => {
    if (turn.role === "developer" && turn.step === 1) {
      await new Promise<void>((release) => {
        if (waiting.push(release) === TASKS) for (const each of waiting) each();
      });
    }
    return briskTeam(turn);
  });
  const manifest = JSON.stringify({
    type: "module",
    scripts: { test: `echo >> "$TALLY/runs" && sleep ${suiteSeconds} && node --test` },
  });
  const project = await makeProject(
    { ...projectFiles(), "package.json": manifest, "plan.md": planOf(ids), ".gitignore": "plan.md\n" },
    model.env,
  );
  const tally = join(project.home, "tally");
  const settings = `[env]\nTALLY = "${tally}"\n[sandbox]\nallow_write = ["${tally}"]\n`;
  await project.run(["mkdir", "-p", tally, join(project.home, ".config/slipway")]);
  await project.run(["tee", join(project.home, ".config/slipway/config.toml")], { stdin: "pipe", input: settings });
  await project.run([process.execPath, SLIPWAY_CLI, "build", "--spec", "plan.md", "--yes", "--lanes", String(TASKS)]);
  const events = eventsOf(project);
  const landings = events.filter(({ type }) => type === "batch.landed");
  const seconds = ((landings.at(-1)?.at ?? 0) - (events.find(({ type }) => type === "task.submitted")?.at ?? 0)) / 1000;
  // One line for each run, the first of which is the baseline.
  const runs = readFileSync(join(tally, "runs")).length - 1;
  await model.close();
  project.remove();
  return [
    `${TASKS} tasks that finish together: ${landings.length} batches, ${runs} runs of the suite with the red runs, ${(seconds / suiteSeconds).toFixed(1)} times the suite's ${suiteSeconds} s.`,
  ];
}
