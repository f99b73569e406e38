import { type Outcome, summaryOf } from "../../core/outcome.ts";
import type { RunState } from "../../core/state.ts";
import { evidenceOf } from "../../report/evidence.ts";
import { type Report, reportOf } from "../../report/report.ts";
import { withJournal } from "../../store/with-journal.ts";
import { branchRef } from "../../workspace/git/ref-names.ts";
import type { Repo } from "../../workspace/git/repo.ts";

export type QaSummary = Omit<Outcome, "state"> &
  Pick<Report, "labels" | "passRate" | "criteria" | "checks" | "regressions" | "fixes">;

export type QaOutcome = QaSummary & Pick<Outcome, "state">;

/** A run with no marks or stories to merge needs nobody's word, and must not be taken for open work. */
export async function concludeQa(repo: Repo, state: RunState): Promise<QaOutcome> {
  const { run, base } = state.charter;
  const hasNothing = state.tip === base && state.source.backlog?.lives !== "checkout";
  if (state.status === "paused" || !hasNothing) return { ...qaSummaryOf(state), state };
  return withJournal(repo.root, run, async (journal) => {
    journal.record({ type: "run.closed", commit: base, partial: false });
    await repo.deleteRefs(branchRef(run));
    return { ...qaSummaryOf(journal.state), state: journal.state };
  });
}

function qaSummaryOf(state: RunState): QaSummary {
  const { labels, passRate, criteria, checks, regressions, fixes } = reportOf(evidenceOf(state));
  return { ...summaryOf(state), labels, passRate, criteria, checks, regressions, fixes };
}
