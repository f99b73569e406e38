// CI failures and review comments, as fix tasks.
import type { Happening } from "../../../core/events.ts";
import { groupBy } from "../../../core/lists.ts";
import { fenced, paragraphs } from "../../../core/prompt-parts.ts";
import type { RunState } from "../../../core/state.ts";
import { clip, freshId, some } from "../../../core/text.ts";
import { newWork, type Task } from "../../../core/work.ts";
import { hashOf } from "../../../store/hash.ts";
import { visible } from "../text.ts";
import { FROM_A_TRACKER } from "../work.ts";
import type { CiCheck } from "./ci.ts";
import type { Author, GitHub } from "./client.ts";

export interface Feedback {
  /** So that it is acted on once. */
  key: string;
  /** What goes to one fixer together: CI, one file, or the pull request as a whole. */
  topic: string;
  file?: string;
  text: string;
}

interface Said {
  id: string;
  user: Author | null;
  body?: string;
  at?: { path: string; line?: number; diff_hunk: string };
}

const MAX_COMMENT = 8000;
const MAX_DETAIL = 100_000;

export function failureKey(commit: string, { name }: CiCheck): string {
  return `ci/${commit}/${name}`;
}

export async function failuresOf(commit: string, failed: CiCheck[]): Promise<Feedback[]> {
  const topic = `CI fails: ${some(
    failed.map(({ name }) => name),
    3,
  )}`;
  const feedback: Feedback[] = [];
  for (const check of failed) {
    const text = `The check ${JSON.stringify(check.name)} failed:\n${fenced((await check.report()) || "It gave no details.")}`;
    feedback.push({ key: failureKey(commit, check), topic, text });
  }
  return feedback;
}

/** New ones, by people with write access. An approval asks for nothing, and a review that is not sent is not yet said. */
export async function commentsOf(github: GitHub, pull_number: number, handled: Set<string>): Promise<Feedback[]> {
  const { api, where } = github;
  const page = { ...where, per_page: 100 };
  const reviews = await api.paginate(api.rest.pulls.listReviews, { ...page, pull_number });
  const inline = await api.paginate(api.rest.pulls.listReviewComments, { ...page, pull_number });
  const general = await api.paginate(api.rest.issues.listComments, { ...page, issue_number: pull_number });
  const unsaid = new Set(
    reviews.filter(({ state }) => state === "PENDING" || state === "DISMISSED").map(({ id }) => id),
  );
  const said: Said[] = [
    ...reviews
      .filter(({ state }) => state === "CHANGES_REQUESTED" || state === "COMMENTED")
      .map(({ id, user, body }) => ({ id: `review/${id}`, user, body })),
    ...general.map(({ id, user, body }) => ({ id: `comment/${id}`, user, body })),
    ...inline
      .filter(({ pull_request_review_id }) => !unsaid.has(pull_request_review_id ?? 0))
      .map(({ id, user, body, path, line, original_line, diff_hunk }) => ({
        id: `line/${id}`,
        user,
        body,
        at: { path, line: line ?? original_line, diff_hunk },
      })),
  ];
  const all = said.map((one) => ({
    ...one,
    body: visible(one.body ?? ""),
    key: `${one.id}/${hashOf(one.body ?? "")}`,
  }));
  const fresh = await github.byWriters(all.filter(({ key, body }) => body && !handled.has(key)));
  return fresh.map(({ key, user, body, at }) => ({
    key,
    topic: at ? `Review comments on ${at.path}` : "Review comments",
    file: at?.path,
    text: paragraphs(
      `${user?.login} commented${at ? ` on ${at.path}${at.line ? `:${at.line}` : ""}` : ""}:\n${fenced(clip(body, MAX_COMMENT))}`,
      at?.diff_hunk && `The lines that it is about:\n${fenced(at.diff_hunk.slice(-1500), "diff")}`,
    ),
  }));
}

export function fixesFor(state: RunState, feedback: Feedback[]): Happening[] {
  const ids = new Set(state.tasks.keys());
  const tasks = [...groupBy(feedback, ({ topic }) => topic)].map(([topic, items]): Task => {
    const id = freshId(items[0]?.key.startsWith("ci/") ? "fix-ci" : "fix-review", ids);
    ids.add(id);
    const preface = `This comes from the run's pull request. ${FROM_A_TRACKER} If nothing in the code should change, change nothing and say why.`;
    const detail = clip(paragraphs(topic, preface, ...items.map(({ text }) => text)), MAX_DETAIL);
    return { id, kind: "fix", detail, depends: [], covers: [], paths: items[0]?.file ? [items[0].file] : [] };
  });
  return [
    { type: "work.added", work: newWork({ tasks, approved: true }) },
    { type: "tracker.seen", handled: feedback.map(({ key }) => key) },
  ];
}
