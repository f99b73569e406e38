// How a run stands, by its journal and by what has happened to its branch and its process since.
import { advance } from "../core/fold.ts";
import { gate } from "../core/gate.ts";
import type { Closing } from "../core/outcome.ts";
import { commitAt, reviewedUpTo } from "../core/review.ts";
import { branchOf, type RunState } from "../core/state.ts";
import { isLive } from "../store/runs.ts";
import { branchRef } from "./git/ref-names.ts";
import type { Repo } from "./git/repo.ts";
import { runGit } from "./git/run.ts";

/** What has happened since the journal's last line can make a pause of the run. */
export async function asItStands(root: string, state: RunState): Promise<RunState> {
  const reason = await unrecordedPause(root, state);
  if (reason) advance(state, { type: "run.paused", reasons: [reason], next: "slipway resume", at: state.updatedAt });
  return state;
}

function unseenCommits(run: string): string {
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

/** The commit that `close` would merge, or why there is none. */
export async function shippable(
  repo: Repo,
  state: RunState,
  partial: boolean,
): Promise<{ landings: number; commit: string; missing: string[] } | Pick<Closing, "reasons" | "next">> {
  const { approved, reasons } = gate(state);
  const at = await repo.resolve(branchRef(state.charter.run));
  const unseen = at && at !== state.tip ? [unseenCommits(state.charter.run)] : [];
  if (!partial && unseen.length > 0) return { reasons: unseen, next: "slipway resume" };
  const landings = approved ? state.history.length : reviewedUpTo(state);
  if (!approved && (!partial || landings === 0)) {
    const afterRejection = landings === 0 ? "slipway resume --retry" : "slipway close --partial";
    return {
      reasons: partial ? ["Nothing has both landed and been reviewed."] : reasons,
      next: ["rejected", "failed"].includes(state.status) ? afterRejection : (state.next ?? "slipway resume"),
    };
  }
  return { landings, commit: commitAt(state, landings) as string, missing: [...unseen, ...reasons] };
}
