// What must hold after the soak, each judged from git, the process table or the server as well as from the journal.
import { setTimeout } from "node:timers/promises";
import { costOf, priceOf } from "../../dist/agents/prices.js";
import { fold } from "../../dist/core/fold.js";
import { usageReport } from "../../dist/report/usage.js";
import { JournalReader } from "../../dist/store/journal-reader.js";
import { runDir } from "../../dist/store/runs.js";
import type { LoggedRequest } from "../../dist/testing/index.js";
import type { Project } from "../project.ts";
import { processesIn } from "./left-over.ts";
import { moduleFiles } from "./workload.ts";

export const RUN = "plan";
export const BRANCH = `slipway/${RUN}`;
const MEMORY_GROWTH = 1.5;

export interface Soaked {
  project: Project;
  tasks: string[];
  lanes: number;
  kills: number;
  /** Where the run branch stood after each kill. */
  tips: string[];
  /** Slipway's resident memory in MB, in time order. */
  memory: number[];
  requests: LoggedRequest[];
}

export type Verdict = [holds: boolean, promise: string, figures: string];

export async function verdictsOn(soaked: Soaked): Promise<Verdict[]> {
  return [...(await landings(soaked)), await processes(soaked), spend(soaked), memory(soaked)];
}

async function landings({ project, tasks, tips }: Soaked): Promise<Verdict[]> {
  const git = async (...args: string[]): Promise<string[]> =>
    String((await project.run(["git", ...args])).stdout).split("\n");
  const events = [...new JournalReader(runDir(project.dir, RUN)).read()];
  const batches = events.filter((event) => event.type === "batch.landed");
  const history = new Set(await git("rev-list", BRANCH));
  const files = new Set(await git("ls-tree", "-r", "--name-only", BRANCH));
  const lost = [
    ...[...tips, ...batches.map(({ commit }) => commit)].filter((commit) => !history.has(commit)),
    ...tasks.flatMap((id) => Object.keys(moduleFiles(id))).filter((path) => !files.has(path)),
  ];
  const landed = batches.flatMap((batch) => batch.tasks);
  const changed = await git("log", "--format=", "--name-only", BRANCH, "--", "src");
  const twice = [landed, changed].flatMap((all) => all.filter((one, index) => one && all.indexOf(one) !== index));
  const attempts = [...fold(events).tasks.values()].reduce((sum, task) => sum + task.attempts, 0);
  return [
    [lost.length === 0, "no landed work is lost", `${landed.length} of ${tasks.length} landed ${lost.slice(0, 5)}`],
    [twice.length === 0, "nothing lands twice", `${batches.length} batches ${twice}`],
    [attempts === 0, "no kill or API fault uses an attempt", `${attempts} used`],
  ];
}

async function processes({ project }: Soaked): Promise<Verdict> {
  await setTimeout(1000);
  const left = processesIn(project.dir, project.home);
  return [left.length === 0, "no process is left", [`${left.length} left`, ...left].join("\n")];
}

function spend({ project, requests, lanes, kills }: Soaked): Verdict {
  const costs = requests.map(usdOf).filter((usd) => usd > 0);
  const served = costs.reduce((sum, usd) => sum + usd, 0);
  const { estimated_cost_usd: recorded, total_api_calls: calls } = usageReport(project.dir).summary;
  const allowed = lanes * kills;
  const slack = (allowed * served) / costs.length + 1e-4;
  return [
    Math.abs(costs.length - calls) <= allowed && Math.abs(served - recorded) <= slack,
    "recorded spend is within one request per lane per kill",
    `${calls} of ${costs.length} requests, $${recorded.toFixed(4)} of $${served.toFixed(4)}; ${allowed} may be missed`,
  ];
}

function usdOf({ model, usage }: LoggedRequest): number {
  const price = priceOf(model);
  if (!price) throw new Error(`The runtime asked for ${model}, which has no price.`);
  const { input_tokens: inputTokens, output_tokens: outputTokens } = usage;
  const { cache_read_input_tokens: cacheReadTokens, cache_creation_input_tokens: cacheWriteTokens } = usage;
  return costOf({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }, price);
}

function memory({ memory }: Soaked): Verdict {
  const third = Math.ceil(memory.length / 3);
  const [early, late] = [Math.max(...memory.slice(0, third)), Math.max(...memory.slice(-third))];
  return [
    memory.length > 0 && late <= early * MEMORY_GROWTH,
    "memory stays flat",
    `peak ${early} MB in the first third, ${late} MB in the last`,
  ];
}
