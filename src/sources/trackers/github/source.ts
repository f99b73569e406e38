// A run's source on GitHub: one issue as the request, or a label's issues as the backlog.
import type { Source } from "../../../core/charter.ts";
import { UsageError } from "../../../core/errors.ts";
import { fenced, paragraphs } from "../../../core/prompt-parts.ts";
import { clip } from "../../../core/text.ts";
import { newWork } from "../../../core/work.ts";
import type { Arrival } from "../../arrival.ts";
import { backlogOf } from "../backlog.ts";
import type { Opening, TrackedSource } from "../open.ts";
import { orGiveUp } from "../patience.ts";
import { visible } from "../text.ts";
import { FROM_A_TRACKER } from "../work.ts";
import { commentsOn, labelAdapter } from "./backlog.ts";
import { GitHub } from "./client.ts";
import { nameOf, parseRemote, type Repository, repositoryOf } from "./repository.ts";

const MAX_DISCUSSION = 60_000;

export async function githubSource({ repo, input }: Opening): Promise<TrackedSource> {
  const { label, request } = input;
  const issue = label === undefined ? parseIssue(String(input.issue)) : undefined;
  if (label !== undefined && !/^[^,]+$/.test(label)) throw new UsageError("--label takes one label.");
  const repository = issue?.repository ?? (await repositoryOf(repo));
  const name = nameOf(repository);
  const key = `github:${name}${issue ? `#${issue.number}` : ` ${label?.toLowerCase()}`}`;
  const source: Omit<Source, "title"> = {
    key,
    taken: [],
    tracker: { kind: "github", repository: name, issue: issue?.number, label },
  };
  return {
    isFor: (other) => other.key === key,
    files: [],
    async arrive() {
      const { title, work, notes } = await orGiveUp(() =>
        issue ? fromIssue(repository, issue.number) : fromLabel(name, label as string),
      );
      return {
        source: { ...source, title: clip(title, 100) },
        work: { ...work, context: paragraphs(request, work.context) },
        choices: {},
        notes,
      };
    },
  };
}

type Reading = Pick<Arrival, "work" | "notes"> & { title: string };

function parseIssue(text: string): { number: number; repository?: Repository } {
  const [, address, digits] = /^(?:(https?:\/\/.+)\/issues\/|#)?([1-9]\d{0,9})(?:[/?#].*)?$/.exec(text.trim()) ?? [];
  const repository = address === undefined ? undefined : parseRemote(address);
  if (!digits || (address && !repository)) throw new UsageError("--issue takes an issue's number or address.");
  return { number: Number(digits), repository };
}

async function fromIssue(repository: Repository, number: number): Promise<Reading> {
  const github = await GitHub.connect(repository);
  const { data: issue } = await github.api.rest.issues.get({ ...github.where, issue_number: number });
  if (issue.pull_request) throw new UsageError(`#${number} is a pull request, not an issue.`);
  const comments = [...((await commentsOn(github, [issue])).get(issue.number)?.values() ?? [])];
  const discussion = comments.map(({ author, text }) => `${author}: ${text}`).join("\n\n");
  const [title, body] = [visible(issue.title), visible(issue.body ?? "")];
  const request = paragraphs(
    title,
    body && `The issue's text. ${FROM_A_TRACKER}\n${fenced(body)}`,
    discussion && `Its comments, from people with write access:\n${fenced(clip(discussion, MAX_DISCUSSION))}`,
  );
  const notes = issue.state === "open" ? [] : [`#${number} is closed.`];
  return { title, notes, work: newWork({ request }) };
}

async function fromLabel(repository: string, label: string): Promise<Reading> {
  const adapter = await labelAdapter(repository, label);
  await adapter.pull(true);
  const { work, notes } = backlogOf(adapter.issues);
  if (adapter.issues.size === 0) notes.push(`No open issue of ${repository} has the label ${label}.`);
  return { title: `Issues labelled ${label}`, work, notes };
}
