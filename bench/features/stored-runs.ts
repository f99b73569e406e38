// Simulated runs, with real commits behind them.
import type { Event } from "../../src/core/events.ts";
import type { Project } from "../project.ts";
import { simulatedRun, USUAL_TURNS, writeRun } from "../simulated-run.ts";

const LINES = 80;

/** An approved run that waits on its branch. Each task has landed one new file. */
export async function storeApprovedRun(project: Project, run: string, tasks: number): Promise<void> {
  writeRun(project.dir, run, await committedRun(project, run, tasks));
  await project.own();
}

/** Copies of one run, each with its own name and source. All are closed but the oldest, which is `old`. */
export async function storeHistory(project: Project, runs: number, tasks: number): Promise<void> {
  const [started, ...rest] = await committedRun(project, "old", tasks);
  if (started?.type !== "run.started") throw new Error("A journal begins with run.started.");
  writeRun(project.dir, "old", [started, ...rest]);
  const closed: Event = { type: "run.closed", commit: started.charter.base, partial: false, at: Date.now() };
  for (let number = 1; number < runs; number += 1) {
    const run = `run-${number}`;
    const charter = { ...started.charter, run, source: { ...started.charter.source, key: run } };
    writeRun(project.dir, run, [{ ...started, charter }, ...rest, closed]);
  }
  await project.own();
}

async function committedRun(project: Project, run: string, tasks: number): Promise<Event[]> {
  const git = async (args: string[], input = ""): Promise<string> =>
    String((await project.run(["git", ...args], { stdin: "pipe", input })).stdout);
  const events = simulatedRun(run, tasks, USUAL_TURNS);
  const entries = events.flatMap((event) => (event.type === "queue.merged" ? event.entries : []));
  const [base, branch] = [await git(["rev-parse", "HEAD"]), `refs/heads/slipway/${run}`];
  const commits = entries.map(({ task, files }) => {
    const code = Array.from({ length: LINES }, (_, line) => `export const part${line} = "${task}, line ${line}";\n`);
    return `commit ${branch}\ncommitter Bench <bench@example.com> 0 +0000\ndata <<END\n${task}\nEND
M 644 inline ${files[0]}\ndata <<END\n${code.join("")}END\n`;
  });
  await git(["fast-import", "--quiet"], `reset ${branch}\nfrom ${base}\n${commits.join("")}`);
  const made = (await git(["rev-list", "--reverse", `${base}..${branch}`])).split("\n");
  const real = new Map(entries.map(({ commit }, index) => [commit, made[index]]));
  return JSON.parse(JSON.stringify(events).replace(/\b[0-9a-f]{40}\b/g, (commit) => real.get(commit) ?? base));
}
