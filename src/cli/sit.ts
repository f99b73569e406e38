// What `build`, `resume` and `revise` share: the terminal around one sitting.
import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { EXIT } from "../core/exit.ts";
import { type Outcome, summaryOf } from "../core/outcome.ts";
import { HAND_OVER } from "../engine/executor.ts";
import { Orchestrator, type SittingOptions } from "../operations/orchestrator.ts";
import { loadConfig } from "../store/config/load.ts";
import type { Config } from "../store/config/types.ts";
import { projectRoot } from "../store/runs.ts";
import { isWithin } from "../workspace/sandbox/paths.ts";
import { providerUntilSpending, resumeInBackground } from "./detach.ts";
import { keepHeapSmall } from "./heap.ts";
import { interruption } from "./interrupt.ts";
import { printJson, say, tell } from "./output.ts";
import { Progress } from "./progress.ts";
import { printRun } from "./summary.ts";
import type { CommonFlags, SittingFlags } from "./surface/flags.ts";

export async function sit(
  flags: SittingFlags,
  work: (orchestrator: Orchestrator, options: SittingOptions) => Promise<Outcome>,
  more: object = {},
): Promise<number> {
  keepHeapSmall();
  const yes = Boolean(flags.yes || flags.autoApprove);
  const progress = new Progress(flags.quiet === true);
  const hasTerminal = process.stdin.isTTY && process.stderr.isTTY;
  const handOver = new AbortController();
  const orchestrator = new Orchestrator({
    root: flags.projectDir ?? ".",
    provider: flags.detach ? providerUntilSpending(flags, handOver) : undefined,
    config: configFor(flags),
    envFile: flags.envFile && resolve(flags.envFile),
    person: hasTerminal && !yes ? (await import("./terminal-person.ts")).terminalPerson(progress) : undefined,
    onEvent(event, state) {
      progress.show(event, state);
      // In a fleet, spending can begin with no model call here.
      if (flags.detach && event.type === "job.sent") handOver.abort(HAND_OVER);
    },
  });
  const signal = interruption();
  const { model, lanes, budget: budgetUsd, maxRounds, maxSessions, timeoutMinutes } = flags;
  const { state } = await work(orchestrator, {
    yes,
    signal: AbortSignal.any([signal, handOver.signal]),
    provider: flags.provider,
    model,
    lanes,
    budgetUsd,
    maxRounds,
    maxSessions,
    timeoutMinutes,
    temporal: flags.temporal,
    remote: flags.remote,
    taskQueue: flags.taskQueue,
    workerTimeoutSeconds: flags.workerTimeout,
    auto: flags.auto,
    step: flags.step,
    manifest: flags.manifest && (existsSync(flags.manifest) ? resolve(flags.manifest) : flags.manifest),
    specialists: flags.with,
    manual: flags.manual,
  });

  const report = flags.json ? tell : say;
  report("");
  if (state.status === "running" && !signal.aborted) {
    const { run } = state.charter;
    const { pid, log } = await resumeInBackground(run, flags);
    const next = `Next: slipway logs -f ${run}, or slipway stop ${run}`;
    report(`Run ${run} goes on in the background, in process ${pid}.\nLog: ${log}\n${next}`);
    if (flags.json) printJson({ ...summaryOf(state), ...more, pid, log });
    return EXIT.ok;
  }
  printRun(state, flags.json ? process.stderr : process.stdout);
  const root = projectRoot(flags.projectDir ?? ".");
  if (!state.ended && !isWithin(process.cwd(), root)) {
    const folder = isWithin(root, process.cwd()) ? relative(".", root) : root;
    report(`The project is in ${folder}. Run commands there, or add -C.`);
  }
  if (flags.json) printJson({ ...summaryOf(state), ...more });
  if (state.status === "running") return EXIT.interrupted;
  if (state.status === "paused") return signal.aborted ? EXIT.interrupted : EXIT.paused;
  return state.status === "approved" ? EXIT.ok : EXIT.failed;
}

/** Undefined leaves it to the orchestrator, which reads config once it knows the project's root. */
export function configFor({ projectDir = ".", sandbox }: CommonFlags & { sandbox: boolean }): Config | undefined {
  if (sandbox) return undefined;
  return loadConfig(existsSync(projectDir) ? projectRoot(projectDir) : projectDir, {
    overrides: { sandbox: { enabled: false } },
  });
}
