import { setTimeout } from "node:timers/promises";
import type { Event } from "../../core/events.ts";
import { advance, fold } from "../../core/fold.ts";
import type { RunState } from "../../core/state.ts";
import { roleOf, taskOf } from "../../core/steps.ts";
import { JournalReader } from "../../store/journal-reader.ts";
import { isLive, pickRun, projectRoot, runDir } from "../../store/runs.ts";
import { EXIT } from "../exit.ts";
import { printJson, say } from "../output.ts";
import { logLine } from "../progress.ts";
import type { CommonFlags } from "../surface/flags.ts";

interface LogsFlags extends CommonFlags {
  follow?: boolean;
  task?: string;
  role?: string;
}

const POLL_MS = 200;

export async function logs(name: string | undefined, flags: LogsFlags): Promise<number> {
  const root = projectRoot(flags.projectDir ?? ".");
  const { run } = pickRun(root, name, { orEnded: true }).charter;
  const reader = new JournalReader(runDir(root, run));
  const events: Event[] = [];
  let state: RunState | undefined;
  for (let more = true; more; ) {
    more = flags.follow === true && (await isLive(root, run));
    for (const event of reader.read()) {
      state ??= fold([event]);
      const wanted = matches(event, state, flags);
      advance(state, event);
      const line = wanted && !flags.json && logLine(event, state, true);
      if (line) say(line);
      if (wanted && flags.json) events.push(event);
    }
    if (more) await setTimeout(POLL_MS);
  }
  if (flags.json) printJson({ run, events });
  return EXIT.ok;
}

function matches(event: Event, state: RunState, { task, role }: LogsFlags): boolean {
  const step =
    event.type === "step.started" ? event.step : "key" in event ? state.running.get(event.key)?.step : undefined;
  const tasks: unknown[] = [
    step && taskOf(step),
    "task" in event && event.task,
    "tasks" in event ? event.tasks : [],
  ].flat();
  const roles = [step && roleOf(step), "role" in event && event.role];
  return (task === undefined || tasks.includes(task)) && (role === undefined || roles.includes(role));
}
