// `close --pr`, with or without `--watch`.
import { UsageError } from "../../core/errors.ts";
import { EXIT } from "../../core/exit.ts";
import { short } from "../../core/text.ts";
import { Orchestrator } from "../../operations/orchestrator.ts";
import { openPullRequest } from "../../sources/trackers/github/pull-request.ts";
import { type Watched, watchPullRequest } from "../../sources/trackers/github/watch.ts";
import { interruption } from "../interrupt.ts";
import { printJson, say, tell } from "../output.ts";
import { Progress } from "../progress.ts";
import { configFor } from "../sit.ts";
import type { PullRequestFlags } from "../surface/trackers.ts";

export async function pullRequest(run: string | undefined, flags: PullRequestFlags): Promise<number> {
  const { projectDir: root = ".", remote, partial, maxRounds, waitMinutes } = flags;
  if (!flags.pr) throw new UsageError("--watch and --remote go with --pr.");
  const signal = interruption();
  const options = { root, run, remote, partial, signal };
  const resume = (run: string) => {
    const progress = new Progress(false);
    const onEvent = progress.show.bind(progress);
    return new Orchestrator({ root, config: configFor(flags), envFile: flags.envFile, onEvent })
      .resume({ run, signal })
      .finally(() => progress.stop());
  };
  try {
    const result: Watched = flags.watch
      ? await watchPullRequest({ ...options, resume, maxRounds, waitMinutes, onProgress: tell })
      : { ...(await openPullRequest(options)), rounds: 0 };
    if (flags.json) printJson(result);
    else say(describe(result));
    if (signal.aborted) return EXIT.interrupted;
    if (result.paused || result.ci === "pending") return EXIT.paused;
    return result.closed || (result.commit && !result.next) ? EXIT.ok : EXIT.failed;
  } catch (error) {
    if (!signal.aborted) throw error;
    const reason = "It was interrupted. The same command goes on.";
    if (flags.json) printJson({ run, closed: false, reasons: [reason] });
    else say(reason);
    return EXIT.interrupted;
  }
}

function describe({ run, closed, commit, into, pullRequest, ci, reasons, next }: Watched): string {
  const pushed = commit
    ? `${pullRequest?.url} offers ${short(commit)} to ${into}.`
    : `Nothing of ${run} has been pushed.`;
  return [
    closed ? `Closed ${run}: ${pullRequest?.url} has been merged.` : pushed,
    ci === "green" ? "CI is green. Merging is up to you." : [],
    reasons.map((reason) => `  - ${reason}`),
    next ? `Next: ${next}` : [],
  ]
    .flat()
    .join("\n");
}
