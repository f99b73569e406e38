import { advance } from "../core/fold.ts";
import { branchOf, type RunState } from "../core/state.ts";
import { branchRef } from "../steps/ref-names.ts";
import { isLive } from "../store/runs.ts";
import { runGit } from "../workspace/git/run.ts";

/** What has happened since the journal's last line can make a pause of the run. */
export async function asItStands(root: string, state: RunState): Promise<RunState> {
  const reason = await unrecordedPause(root, state);
  if (reason) advance(state, { type: "run.paused", reasons: [reason], next: "slipway resume", at: state.updatedAt });
  return state;
}

export function unseenCommits(run: string): string {
  return `${branchOf(run)} has commits that have not been checked or reviewed.`;
}

async function unrecordedPause(root: string, { status, ended, tip, charter }: RunState): Promise<string | undefined> {
  if (status === "running")
    return (await isLive(root, charter.run)) ? undefined : "Its process ended without warning. Nothing is lost.";
  if (status !== "approved" || ended) return undefined;
  // A verdict belongs to a hash.
  const { stdout } = await runGit(root, ["rev-parse", "--quiet", "--verify", branchRef(charter.run)], {
    allow: [1, 128],
  });
  const at = String(stdout).trim();
  return at && at !== tip ? unseenCommits(charter.run) : undefined;
}
