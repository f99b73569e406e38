// A label's issues. Slipway only reads them: the pull request closes them when it is merged.
import { unique } from "../../../core/lists.ts";
import { priorityOf } from "../../values.ts";
import { readIssue, visible } from "../text.ts";
import type { Adapter, Issue } from "../types.ts";
import { GitHub } from "./client.ts";
import { parseName, type Repository } from "./repository.ts";

type Listed = Awaited<ReturnType<GitHub["api"]["rest"]["issues"]["listForRepo"]>>["data"][number];

/** Up to so many issues, their comments are read one issue at a time. Beyond that, the repository's are read. */
const FEW = 10;
const INSIDERS = ["OWNER", "MEMBER", "COLLABORATOR"];

export async function labelAdapter(repository: string, label: string, signal?: AbortSignal): Promise<Adapter> {
  const github = await GitHub.connect(parseName(repository) as Repository, signal);
  const { api, where } = github;
  const issues = new Map<string, Issue>();
  /** By issue: its time of change when its comments were read. */
  const read = new Map<string, string>();
  const marked = new Map<number, string[]>();
  let latest = "";
  return {
    name: "GitHub",
    issues,
    async pull(whole) {
      const isWhole = whole || !latest;
      // What has lost the label, or been closed, shows only in a list that is not filtered by either.
      const filter = isWhole ? { labels: label } : ({ since: latest, state: "all" } as const);
      const listed = await api.paginate(api.rest.issues.listForRepo, {
        ...where,
        ...filter,
        direction: "asc",
        per_page: 100,
      });
      const wanted = listed.filter(
        (one) => !one.pull_request && one.state === "open" && labelsOf(one).includes(label.toLowerCase()),
      );
      const changed = wanted.filter(
        (one) => isWhole || read.get(String(one.number)) !== `${one.updated_at} ${one.comments}`,
      );
      const comments = await commentsOn(github, changed);
      for (const one of changed) marked.set(one.number, await markedBlockers(github, one));
      const earlier = new Map(issues);
      if (isWhole) issues.clear();
      for (const { number } of listed) issues.delete(String(number));
      for (const one of wanted) {
        const id = String(one.number);
        issues.set(
          id,
          issueOf(one, comments.get(one.number) ?? earlier.get(id)?.comments ?? new Map(), marked.get(one.number)),
        );
        read.set(id, `${one.updated_at} ${one.comments}`);
      }
      for (const { updated_at } of listed) if (updated_at > latest) latest = updated_at;
    },
  };
}

/** By issue, and only those of people with write access. */
export async function commentsOn(
  github: GitHub,
  issues: Array<Pick<Listed, "number" | "comments" | "created_at">>,
): Promise<Map<number, Issue["comments"]>> {
  const { api, where } = github;
  const result = new Map<number, Issue["comments"]>(issues.map(({ number }) => [number, new Map()]));
  const discussed = issues.filter(({ comments }) => comments > 0);
  const since = discussed.map(({ created_at }) => created_at).sort()[0];
  const all =
    discussed.length > FEW
      ? await api.paginate(api.rest.issues.listCommentsForRepo, { ...where, since, per_page: 100 })
      : [];
  for (const { number } of discussed.length > FEW ? [] : discussed) {
    all.push(...(await api.paginate(api.rest.issues.listComments, { ...where, issue_number: number, per_page: 100 })));
  }
  const threadOf = ({ issue_url }: { issue_url: string }) => result.get(Number(issue_url.split("/").at(-1)));
  for (const comment of await github.byWriters(all.filter(threadOf))) {
    const { id, user, body = "", created_at: createdAt } = comment;
    threadOf(comment)?.set(String(id), { author: user?.login ?? "", text: visible(body), createdAt });
  }
  return result;
}

/** Those of its own repository that an issue is marked as blocked by. The summary counts the open ones. */
async function markedBlockers({ api, where }: GitHub, issue: Listed): Promise<string[]> {
  if (!issue.issue_dependencies_summary?.blocked_by) return [];
  const page = { ...where, issue_number: issue.number, per_page: 100 };
  const blockers = await api.paginate(api.rest.issues.listDependenciesBlockedBy, page);
  return blockers
    .filter(({ repository_url }) => repository_url === issue.repository_url)
    .map(({ number }) => String(number));
}

function labelsOf({ labels }: Listed): string[] {
  return labels.map((label) => (typeof label === "string" ? label : (label.name ?? "")).toLowerCase());
}

function issueOf(listed: Listed, comments: Issue["comments"], marked: string[] = []): Issue {
  const words = readIssue(listed.title, listed.body ?? "");
  const priorities = labelsOf(listed).flatMap(
    (name) => priorityOf(/^(?:priority\W*(.+)|(p\d)\b)/.exec(name)?.slice(1).find(Boolean)) ?? [],
  );
  const blockers = [...words.text.matchAll(/\b(?:blocked by|depends on):? ((?:#\d+(?:,? and |, ?| )?)+)/gi)].flatMap(
    ([, list = ""]) => list.match(/\d+/g) ?? [],
  );
  return {
    id: String(listed.number),
    name: `#${listed.number}`,
    key: `issue-${listed.number}`,
    ...words,
    priority: priorities.length > 0 ? Math.min(...priorities) : undefined,
    status: "todo",
    outsider: !INSIDERS.includes(listed.author_association ?? ""),
    // Only a blocker in the backlog is waited for.
    blockers: unique([...blockers, ...marked]).map((id) => ({ id, open: false })),
    comments,
  };
}
