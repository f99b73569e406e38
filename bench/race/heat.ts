// One contender on one workload.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { billedInput, type LoggedRequest, startScriptedModel } from "../../dist/testing/index.js";
import { makeProject, type Project } from "../project.ts";
import type { Contender } from "./contenders.ts";
import { isDeveloper, scriptFor } from "./script.ts";
import { type Job, projectFiles } from "./workload.ts";

export interface Result {
  seconds: number;
  developerTurns: number;
  developerInput: number;
  allInput: number;
  /** Slipway's, for the timeline. */
  journal?: string;
}

export async function heat(contender: Contender, jobs: Job[], turnMs: number, bin?: string): Promise<Result> {
  const model = await startScriptedModel(scriptFor(contender, jobs), { delayMs: turnMs });
  const own = contender.files(jobs);
  const ignored = [...Object.keys(own), ".ralph-tui", ".ralphy*"].join("\n");
  const project = await makeProject(
    { ...projectFiles(), ...own, ".gitignore": `${ignored}\n` },
    { ...model.env, ...(bin && { PATH: bin }) },
  );
  try {
    const started = performance.now();
    for (const command of contender.commands(jobs)) await project.run(command);
    const seconds = (performance.now() - started) / 1000;
    await requireAllWork(project, contender, jobs);
    const refused = model.requests.flatMap(({ results }) => results).find(({ isError }) => isError);
    if (refused)
      throw new Error(`A tool call of ${contender.name} failed, so its tokens do not compare: ${refused.text}`);
    const developers = model.requests.filter(isDeveloper);
    const turns = jobs.reduce((sum, job) => sum + job.turns, 0);
    if (developers.length !== turns)
      throw new Error(
        `${contender.name} took ${developers.length} developer turns, not ${turns}, so it does not compare.`,
      );
    const billed = (requests: LoggedRequest[]): number =>
      requests.reduce((sum, { usage }) => sum + billedInput(usage), 0);
    const journal = join(project.dir, ".slipway/runs/plan/journal.jsonl");
    return {
      seconds,
      developerTurns: developers.length,
      developerInput: billed(developers),
      allInput: billed(model.requests),
      journal: existsSync(journal) ? readFileSync(journal, "utf8") : undefined,
    };
  } finally {
    await model.close();
    project.remove();
  }
}

async function requireAllWork({ run }: Project, { name, branch }: Contender, jobs: Job[]): Promise<void> {
  await run(["git", "clone", "-qb", branch, ".", "../result"]);
  const { stdout } = await run(["sh", "-c", "cd ../result && node --test --test-reporter=tap"], { reject: false });
  const missing = jobs.filter(({ id }) => !new RegExp(`^ok \\d+ - ${id} gives 1`, "m").test(String(stdout)));
  if (missing.length > 0) throw new Error(`${name} did not finish: ${missing.map(({ id }) => id).join(", ")}`);
}
