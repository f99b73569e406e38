// Throughput of 1, 2 and 4 workers on this machine: real Temporal, git, runtime and checks, and a scripted model.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { execa } from "execa";
import type { Event } from "../dist/index.js";
import { startScriptedModel } from "../dist/testing/index.js";
import { MISSING, PACKAGES, startTemporal } from "../test/fleet/temporal.ts";
import { briskTeam, planOf } from "./engine/shared.ts";
import { testOf } from "./race/workload.ts";

const CLI = join(import.meta.dirname, "../dist/cli/main.js");
const LANES_EACH = 2;
/** A developer takes two turns. */
const TURN_MS = 4000;
const { values } = parseArgs({
  options: { tasks: { type: "string", default: "16" }, workers: { type: "string", default: "1,2,4" } },
});
const tasks = Array.from({ length: Number(values.tasks) }, (_, n) => `part-${n + 1}`);

if (MISSING) throw new Error(`This benchmark cannot run${MISSING}.`);
const top = realpathSync(mkdtempSync(join(tmpdir(), "slipway-bench-")));
const temporal = await startTemporal(top);
const model = await startScriptedModel(async (turn) => {
  if (turn.role === "developer") await setTimeout(TURN_MS);
  return briskTeam(turn);
});

/** Runs commands in a folder that has a home of its own. */
function machine(home: string) {
  const cwd = join(home, "project");
  mkdirSync(cwd, { recursive: true });
  const env = { PATH: process.env.PATH, HOME: home, SLIPWAY_PACKAGES: PACKAGES, ...model.env };
  return { cwd, run: execa({ cwd, env, extendEnv: false, stdin: "ignore" }) };
}

async function measure(count: number): Promise<Event[]> {
  const [remote, fleet] = [
    join(top, `remote-${count}`),
    ["--temporal", temporal.address, "--task-queue", `of-${count}`],
  ];
  const { cwd, run } = machine(join(top, `coordinator-${count}`));
  const files = {
    "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test test/all.js" } }),
    "src/base.js": "export default () => 1;\n",
    "test/base.test.js": testOf("base"),
    // One process for all the tests, so that checks do not take the cores that the workers share here.
    "test/all.js": `import { readdirSync } from "node:fs";
for (const name of readdirSync("test")) if (name.endsWith(".test.js")) await import("./" + name);\n`,
    "plan.md": planOf(tasks),
  };
  for (const folder of ["src", "test"]) mkdirSync(join(cwd, folder));
  for (const [path, text] of Object.entries(files)) writeFileSync(join(cwd, path), text);
  await run`git init -q --bare ${remote}`;
  await run`git init -qb main`;
  await run`git remote add origin ${remote}`;
  await run`git add -A`;
  await run`git -c user.name=Bench -c user.email=bench@example.com commit -qm Start`;

  const workers = [];
  try {
    for (let n = 0; n < count; n += 1) {
      const own = machine(join(top, `worker-${count}-${n}`));
      await own.run`git clone -q ${remote} .`;
      const worker = own.run({ reject: false })`${process.execPath} ${CLI} worker ${fleet} --lanes ${LANES_EACH}`;
      workers.push(worker);
      const ready = new Promise((resolve) => worker.stderr.on("data", (text) => /is ready/.test(text) && resolve(0)));
      await Promise.race([ready, worker.then(({ stderr }) => Promise.reject(new Error(stderr)))]);
    }
    const flags = ["--spec", "plan.md", "--yes", "--remote", "origin", "--lanes", count * LANES_EACH];
    await run`${process.execPath} ${CLI} build ${fleet} ${flags}`;
  } finally {
    for (const worker of workers) worker.kill();
    await Promise.all(workers);
  }
  const journal = readFileSync(join(cwd, ".slipway/runs/plan/journal.jsonl"), "utf8");
  return JSON.parse(`[${journal.trim().replaceAll("\n", ",")}]`);
}

try {
  console.log(`${tasks.length} tasks, ${LANES_EACH} lanes for each worker, all on ${availableParallelism()} cores.\n`);
  console.log("| workers | first task sent to last landed | tasks a minute | whole run |\n|--:|--:|--:|--:|");
  for (const count of values.workers.split(",").map(Number)) {
    const events = await measure(count);
    const seconds = (from?: Event, to?: Event): number => ((to?.at ?? 0) - (from?.at ?? 0)) / 1000;
    const building = seconds(
      events.find(({ type }) => type === "job.sent"),
      events.findLast(({ type }) => type === "batch.landed"),
    );
    const [rate, whole] = [(60 * tasks.length) / building, seconds(events[0], events.at(-1))];
    console.log(`| ${count} | ${building.toFixed(1)} s | ${rate.toFixed(1)} | ${whole.toFixed(1)} s |`);
  }
} finally {
  await Promise.all([temporal.stop(), model.close()]);
  rmSync(top, { recursive: true, force: true, maxRetries: 3 });
}
