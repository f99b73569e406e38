// The person's word: only here does anything leave this machine for the remote.
import { UsageError } from "../../../core/errors.ts";
import type { Closing } from "../../../core/outcome.ts";
import { branchOf, type RunState } from "../../../core/state.ts";
import type { Journal } from "../../../store/journal.ts";
import { pickRun } from "../../../store/runs.ts";
import { withJournal } from "../../../store/with-journal.ts";
import { openRepo, type Repo } from "../../../workspace/git/repo.ts";
import { shippable } from "../../../workspace/standing.ts";
import { sendOwed } from "../owed.ts";
import { orGiveUp, pollMs } from "../patience.ts";
import { Unavailable } from "../types.ts";
import { GitHub, Refusal } from "./client.ts";
import { bodyOf, signature, titleOf } from "./description.ts";
import { push, remoteBranches } from "./push.ts";
import { nameOf, repositoryOf } from "./repository.ts";

export interface PullRequestOptions {
  root: string;
  /** By default, the latest open run. */
  run?: string;
  /** By default, `origin`. */
  remote?: string;
  /** Offer what has landed and been reviewed, though the run is not approved. */
  partial?: boolean;
  signal?: AbortSignal;
}

/** `closed` once the pull request has been merged. With no `commit` and not closed, nothing was pushed. */
export interface Offer extends Closing {
  pullRequest?: { number: number; url: string };
}

export interface Destination {
  repo: Repo;
  github: GitHub;
  /** `host/owner/name`. */
  repository: string;
  run: string;
}

type Pull = {
  number: number;
  html_url: string;
  state: string;
  merged_at: string | null;
  merge_commit_sha: string | null;
  body: string | null;
};

export async function destinationOf({ root, run, remote, signal }: PullRequestOptions): Promise<Destination> {
  const repo = await openRepo(root);
  const name = pickRun(repo.root, run).charter.run;
  const repository = await repositoryOf(repo, remote);
  return { repo, run: name, repository: nameOf(repository), github: await GitHub.connect(repository, signal) };
}

/** Pushes the run branch, and opens or updates its one pull request. The run stays open until that is merged. */
export async function openPullRequest(options: PullRequestOptions): Promise<Offer> {
  return offer(await destinationOf(options), options);
}

export function offer(to: Destination, options: PullRequestOptions, patienceMs: number = 4 * pollMs()): Promise<Offer> {
  return withJournal(to.repo.root, to.run, async (journal) => {
    if (journal.state.ended) throw new UsageError(`Run ${to.run} has been ${journal.state.ended} already.`);
    await sendOwed(to.repo.root, journal, { signal: options.signal });
    // The whole of it is tried again, since a call whose answer was lost may have gone through.
    return orGiveUp(() => attempt(to, journal, options), options.signal, patienceMs);
  });
}

async function attempt(
  to: Destination,
  journal: Journal,
  { remote = "origin", partial = false }: PullRequestOptions,
): Promise<Offer> {
  const { repo, github, run } = to;
  const { state } = journal;
  const branch = branchOf(run);
  const refuse = (reason: string, next: string): Offer => ({ run, closed: false, reasons: [reason], next });
  const ship = await shippable(repo, state, partial);
  if ("reasons" in ship) return { run, closed: false, ...ship, next: ship.next?.replace("close", "close --pr") };
  if (ship.commit === state.charter.base) return refuse("The run has changed nothing.", "slipway close");

  const earlier = await pullOf(github, state);
  if (earlier?.state === "closed") {
    const pullRequest = { number: earlier.number, url: earlier.html_url };
    if (!earlier.merged_at)
      return { ...refuse("Its pull request has been closed.", "reopen it, or run: slipway discard"), pullRequest };
    const commit = earlier.merge_commit_sha ?? ship.commit;
    const isAllIn = earlier.head.sha === ship.commit || !(await holds(repo, ship.commit, earlier.head.sha));
    if (!isAllIn)
      return {
        ...refuse("Its pull request has been merged, and the run has more work since.", "slipway close"),
        pullRequest,
      };
    journal.record({ type: "run.closed", commit, partial: ship.missing.length > 0 });
    return { run, closed: true, reasons: ship.missing, into: earlier.base.ref, commit, pullRequest };
  }
  const base = earlier?.base.ref ?? (await baseOf(github, state));
  const there = await remoteBranches(repo, remote, [base, branch]);
  if (!there.has(base))
    return refuse(`${remote} has no branch ${base} to take the work.`, `git push ${remote} ${base}`);
  const pushed = there.get(branch);
  if (pushed && !(await holds(repo, ship.commit, pushed))) {
    const reason = `${branch} on ${remote} has commits that this run does not have, and Slipway never forces a push.`;
    return refuse(reason, `merge ${remote}/${branch} into ${branch}, switch back, and run: slipway resume`);
  }
  if (pushed !== ship.commit) await push(repo, remote, ship.commit, branch);

  const body = bodyOf(repo.root, state, to.repository, ship.missing.length === 0);
  const pull = await describe(github, earlier, { title: titleOf(state), head: branch, base, body });
  return {
    run,
    closed: false,
    reasons: ship.missing,
    into: base,
    commit: ship.commit,
    pullRequest: { number: pull.number, url: pull.html_url },
  };
}

async function pullOf({ api, where }: GitHub, state: RunState) {
  const head = `${where.owner}:${branchOf(state.charter.run)}`;
  const pulls = await api.paginate(api.rest.pulls.list, { ...where, head, state: "all", per_page: 100 });
  return pulls.find((pull) => pull.state === "open") ?? pulls.find(({ body }) => body?.includes(signature(state)));
}

/** A run that carries on from another's branch is for that one's target, which is taken to be the default branch. */
async function baseOf({ api, where }: GitHub, { charter: { target } }: RunState): Promise<string> {
  return target && !target.startsWith(branchOf("")) ? target : (await api.rest.repos.get(where)).data.default_branch;
}

async function holds(repo: Repo, commit: string, other: string): Promise<boolean> {
  return (await repo.resolve(other)) !== undefined && repo.isAncestor(other, commit);
}

/** A title that a person has changed is left alone. */
async function describe(
  { api, where }: GitHub,
  earlier: Pull | undefined,
  fields: { title: string; head: string; base: string; body: string },
): Promise<Pull> {
  if (earlier?.body === fields.body) return earlier;
  if (earlier) return (await api.rest.pulls.update({ ...where, pull_number: earlier.number, body: fields.body })).data;
  try {
    return (await api.rest.pulls.create({ ...where, ...fields })).data;
  } catch (error) {
    const exists = error instanceof Refusal && /already exists/i.test(error.message);
    throw exists ? new Unavailable("GitHub has the pull request, but does not list it yet.") : error;
  }
}
