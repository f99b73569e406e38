// Follows a pull request until CI is green and no comment waits. It never merges.

import { setTimeout } from "node:timers/promises";
import { unique } from "../../../core/lists.ts";
import type { Outcome } from "../../../core/outcome.ts";
import { count, short, some } from "../../../core/text.ts";
import { readRun } from "../../../store/runs.ts";
import { withJournal } from "../../../store/with-journal.ts";
import { orGiveUp, pollMs } from "../patience.ts";
import { type CiCheck, checksOn } from "./ci.ts";
import { commentsOf, type Feedback, failureKey, failuresOf, fixesFor } from "./feedback.ts";
import { type Destination, destinationOf, type Offer, offer, type PullRequestOptions } from "./pull-request.ts";

export interface WatchOptions extends PullRequestOptions {
  /** Builds the run's fix tasks, as `Orchestrator.resume` does. */
  resume(run: string): Promise<Outcome>;
  /** By default, 3. */
  maxRounds?: number;
  /** For CI to finish, after each push. By default, 60. */
  waitMinutes?: number;
  onProgress?(text: string): void;
}

export interface Watched extends Offer {
  /** Absent when watching ended for some other reason, which `reasons` gives. */
  ci?: "green" | "red" | "pending" | "none";
  rounds: number;
  /** A fix waits for a person, or for money. */
  paused?: boolean;
}

type Sight = { feedback: Feedback[] } & Pick<Watched, "ci" | "reasons">;

/** With no check at all after so many polls, none is coming. */
const POLLS_FOR_FIRST_CHECK = 10;

export async function watchPullRequest(options: WatchOptions): Promise<Watched> {
  const { maxRounds = 3, waitMinutes = 60, onProgress } = options;
  const to = await destinationOf(options);
  const { run } = to;
  const next = "slipway close --pr --watch";
  let offered: Offer = { run, closed: false, reasons: [] };
  for (let rounds = 0; ; rounds += 1) {
    if (rounds > 0 || hasFixUnderWay(to)) {
      const outcome = await options.resume(run);
      const paused = outcome.status === "paused";
      const hasPassed = outcome.status === "approved" || (options.partial && outcome.state.unsettled.size === 0);
      if (paused || !hasPassed) {
        const reasons = ["The fix has not been approved, so it is not pushed.", ...outcome.reasons];
        return { ...offered, rounds, paused, reasons, next: outcome.next ?? "slipway resume --retry" };
      }
    }
    offered = await offer(to, options, waitMinutes * 60_000);
    if (offered.closed || !offered.commit) return { ...offered, rounds };
    onProgress?.(`Watching ${offered.pullRequest?.url} at ${short(offered.commit)}.`);
    const { feedback, ...sight } = await follow(to, offered, waitMinutes * 60_000, options.signal);
    const ending = { ...offered, ...sight, reasons: [...sight.reasons, ...offered.reasons], rounds };
    if (feedback.length === 0) return { ...ending, next: sight.ci === "green" ? undefined : next };
    const topics = some(unique(feedback.map(({ topic }) => topic)));
    if (rounds === maxRounds)
      return { ...ending, reasons: [`Still open after ${count(rounds, "round")}: ${topics}.`], next };
    onProgress?.(`Round ${rounds + 1} of ${maxRounds}: ${topics}.`);
    await withJournal(to.repo.root, to.run, async (journal) =>
      journal.record(...fixesFor(journal.state, feedback), {
        type: "run.paused",
        reasons: ["Its pull request has feedback."],
        next,
      }),
    );
  }
}

/** An earlier watch was cut short. */
function hasFixUnderWay({ repo, run }: Destination): boolean {
  const { status, handled, ended } = readRun(repo.root, run);
  return (
    !ended &&
    (status === "running" || status === "paused") &&
    [...handled].some((key) => /^(ci|review|comment|line)\//.test(key))
  );
}

async function follow(to: Destination, offered: Offer, waitMs: number, signal?: AbortSignal): Promise<Sight> {
  const { handled } = readRun(to.repo.root, to.run);
  const until = Date.now() + waitMs;
  let before: Sight | undefined;
  for (let polls = 1; ; polls += 1) {
    const sight = await orGiveUp(() => look(to, offered, handled), signal, Math.max(0, until - Date.now()));
    const isLate = Date.now() >= until;
    const isSettled =
      sight.ci !== "pending" && (sight.ci !== "none" || polls >= POLLS_FOR_FIRST_CHECK || sight.feedback.length > 0);
    // Green, and a branch that has moved, are believed the second time: checks register late, and so does a push.
    const isSure = sight.ci === "red" || sight.feedback.length > 0 || (before !== undefined && before.ci === sight.ci);
    if (isLate || (isSettled && isSure)) return sight;
    before = sight;
    await setTimeout(Math.min(pollMs(), until - Date.now()), undefined, { signal });
  }
}

async function look(
  { github }: Destination,
  { commit = "", pullRequest }: Offer,
  handled: Set<string>,
): Promise<Sight> {
  const pull_number = pullRequest?.number as number;
  const { data: pull } = await github.api.rest.pulls.get({ ...github.where, pull_number });
  if (pull.state !== "open")
    return { feedback: [], reasons: [`The pull request has been ${pull.merged ? "merged" : "closed"}.`] };
  if (pull.head.sha !== commit) return { feedback: [], reasons: ["Someone else has pushed to the pull request."] };
  const checks = await checksOn(github, commit);
  const verdict = verdictOn(checks);
  const comments = await commentsOf(github, pull_number, handled);
  const failed = checks.filter((check) => check.result === "failed" && !handled.has(failureKey(commit, check)));
  return {
    ...verdict,
    feedback: [
      ...(await failuresOf(commit, verdict.ci === "pending" && comments.length === 0 ? [] : failed)),
      ...comments,
    ],
  };
}

function verdictOn(checks: CiCheck[]): Pick<Sight, "ci" | "reasons"> {
  const names = (...results: Array<CiCheck["result"]>): string =>
    some(checks.filter(({ result }) => results.includes(result)).map(({ name }) => name));
  if (names("pending")) return { ci: "pending", reasons: [`CI has not finished: ${names("pending")}.`] };
  if (names("failed", "stuck")) return { ci: "red", reasons: [`CI has not passed: ${names("failed", "stuck")}.`] };
  if (names("passed")) return { ci: "green", reasons: [] };
  return { ci: "none", reasons: ["No check has run on it, so it is not green."] };
}
