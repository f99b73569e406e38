import type { RunState } from "../../core/state.ts";
import { asItStands } from "../../workspace/standing.ts";
import { followRun } from "../follow.ts";
import { Progress } from "../progress.ts";

/** Shows another process's run as that process does, until it stops. Ctrl+C ends only the watching. */
export async function watch(root: string, run: string): Promise<RunState> {
  const progress = new Progress(false);
  const left = new AbortController();
  process.once("SIGINT", () => left.abort());
  const state = await followRun(root, run, {
    follow: true,
    signal: left.signal,
    onEvent: (event, current, isNew) => (isNew ? progress.show(event, current) : progress.follow(current)),
  });
  progress.stop();
  return asItStands(root, state);
}
