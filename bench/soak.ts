// A long build on the real runtime, under random SIGKILLs and a model that fails now and then. Linux only.
//   npm run build && npx tsx bench/soak.ts [--tasks 200] [--kills 100] [--lanes 4] [--faults 1] [--seed 1]
import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { startScriptedModel } from "../dist/testing/index.js";
import { makeProject } from "./project.ts";
import { BRANCH, type Soaked, type Verdict, verdictsOn } from "./soak/verdicts.ts";
import { projectFiles, seeded, unreliableTeam } from "./soak/workload.ts";

const CLI = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const DEFAULTS = { tasks: 200, kills: 100, lanes: 4, faults: 1, seed: 1 };
/** A kill that is due comes at a random moment within this long, so it can meet any phase, start-up too. */
const KILL_WINDOW_MS = 2500;
const SAMPLE_MS = 100;

const settings = readSettings();
const random = seeded(settings.seed);
const tasks = Array.from({ length: settings.tasks }, (_, index) => `task-${index + 1}`);
// Each kill is due once so many tasks have begun, which spreads them over the run on a machine of any speed.
const schedule = Array.from({ length: settings.kills }, () => ({
  begun: Math.floor(random() * tasks.length),
  delayMs: random() * KILL_WINDOW_MS,
})).sort((a, b) => a.begun - b.begun);

const model = await startScriptedModel(unreliableTeam(seeded(settings.seed + 1), settings.faults));
const project = await makeProject(projectFiles(tasks, random), model.env);
const { requests } = model;
const soaked: Soaked = { project, tasks, lanes: settings.lanes, kills: 0, tips: [], memory: [], requests };
const started = performance.now();

let ending = await sitting();
while (ending.signal === "SIGKILL") {
  const tip = await project.run(["git", "rev-parse", "-q", "--verify", BRANCH], { reject: false });
  if (tip.stdout) soaked.tips.push(String(tip.stdout));
  console.error(`Kill ${soaked.kills} of ${settings.kills}, with ${tasksBegun()} of ${tasks.length} tasks begun`);
  ending = await sitting();
}
const seconds = Math.round((performance.now() - started) / 1000);
await model.close();

const verdicts: Verdict[] = [
  [ending.exitCode === 0, "the run is approved", ending.exitCode === 0 ? `${seconds} s` : ending.output.slice(-2000)],
  [soaked.kills === settings.kills, "every kill was dealt", `${soaked.kills} kills; ${describeFaults()}`],
  ...(await verdictsOn(soaked)),
];
for (const [holds, promise, figures] of verdicts) console.log(`${holds ? "ok  " : "FAIL"} ${promise}: ${figures}`);
if (verdicts.every(([holds]) => holds)) project.remove();
else {
  console.log(`The project is kept in ${project.dir}`);
  process.exitCode = 1;
}

/** The same command every time, until it ends or the next kill is due. */
async function sitting(): Promise<{ signal?: string; exitCode?: number; output: string }> {
  const command = [process.execPath, CLI, "build", "--spec", "plan.md", "--yes", "--lanes", String(settings.lanes)];
  const child = project.run(command, { reject: false, all: true });
  const kill = schedule[soaked.kills];
  let killAt: number | undefined;
  while (child.exitCode === null && child.signalCode === null) {
    if (kill && tasksBegun() >= kill.begun) killAt ??= performance.now() + kill.delayMs;
    if (killAt !== undefined && performance.now() >= killAt) {
      if (child.kill("SIGKILL")) soaked.kills += 1;
      break;
    }
    const status = await readFile(`/proc/${child.pid}/status`, "utf8").catch(() => "");
    const kilobytes = /^VmRSS:\s*(\d+)/m.exec(status)?.[1];
    if (kilobytes) soaked.memory.push(Math.round(Number(kilobytes) / 1024));
    await setTimeout(SAMPLE_MS);
  }
  const { signal, exitCode, all } = await child;
  return { signal, exitCode, output: String(all) };
}

function tasksBegun(): number {
  return new Set(requests.flatMap(({ task }) => task ?? [])).size;
}

function describeFaults(): string {
  const kinds = requests.flatMap(({ reply = [] }) =>
    [reply].flat().map((one) => ("status" in one ? one.status : one.type)),
  );
  return [429, 529, "stall"].map((fault) => `${kinds.filter((kind) => kind === fault).length} × ${fault}`).join(", ");
}

function readSettings(): typeof DEFAULTS {
  const options = Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, { type: "string" as const }]));
  const given = Object.entries(parseArgs({ options }).values).map(([name, text]) => {
    if (!/^\d+$/.test(String(text))) throw new Error(`--${name} takes a whole number.`);
    return [name, Number(text)];
  });
  return { ...DEFAULTS, ...Object.fromEntries(given) };
}
