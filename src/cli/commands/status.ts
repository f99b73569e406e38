import { dollars } from "../../core/caps.ts";
import { messageOf } from "../../core/errors.ts";
import type { RunState } from "../../core/state.ts";
import { doneCount } from "../../core/task-index.ts";
import { clip } from "../../core/text.ts";
import { summaryOf } from "../../engine/outcome.ts";
import { asItStands } from "../../engine/status.ts";
import { describeStep } from "../../report/describe.ts";
import { listRuns, pickRun, projectRoot, readRun } from "../../store/runs.ts";
import { EXIT } from "../exit.ts";
import { printJson, say, table, tell } from "../output.ts";
import { describeRun } from "../summary.ts";
import type { CommonFlags } from "../surface/flags.ts";

export async function status(run: string | undefined, flags: CommonFlags & { all?: boolean }): Promise<number> {
  const root = projectRoot(flags.projectDir ?? ".");
  if (flags.all || (run === undefined && listRuns(root).length === 0)) return listAll(root, flags);
  const state = await asItStands(root, pickRun(root, run, { orEnded: true }));
  if (flags.json) printJson(summaryOf(state));
  else say([...underWay(state), describeRun(state)].join("\n"));
  return EXIT.ok;
}

async function listAll(root: string, { json }: CommonFlags): Promise<number> {
  const states: RunState[] = [];
  for (const run of listRuns(root)) {
    try {
      states.push(await asItStands(root, readRun(root, run)));
    } catch (error) {
      tell(messageOf(error));
    }
  }
  const rows = states.map((state) => [
    state.charter.run,
    state.ended ?? state.status,
    `${doneCount(state)}/${state.tasks.size}`,
    dollars(state.spend.usd),
  ]);
  if (json) printJson({ runs: states.map(summaryOf) });
  else
    say(
      rows.length > 0
        ? table([["RUN", "STATE", "TASKS", "COST"], ...rows])
        : 'No runs yet. Start one with `slipway build "what you want"`.',
    );
  return EXIT.ok;
}

function underWay({ running, throttle, status }: RunState): string[] {
  const steps = [...running.values()].flatMap(({ step, activity }) => {
    const doing = describeStep(step);
    return doing ? clip(`${doing}${activity ? `: ${activity}` : ""}`, 100) : [];
  });
  const waits = status === "running" && throttle && throttle.until > Date.now();
  if (waits) steps.push(`${throttle.reason} Going on by itself at ${new Date(throttle.until).toLocaleString()}.`);
  return steps.length > 0 ? [...steps, ""] : [];
}
