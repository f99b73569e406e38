// A copy of one project's issues and comments, kept current with a few requests.
import type { IssueStatus } from "../../../core/tracker.ts";
import { readIssue, visible } from "../text.ts";
import type { Comment, Issue } from "../types.ts";
import { isOpen } from "../work.ts";
import type { Linear } from "./client.ts";
import { isOwn } from "./ids.ts";
import type { IssueNode, Nodes } from "./operations.ts";

export const META_TITLE = "[META]";
/** A change can become visible a little after the time that it bears. */
const OVERLAP_MS = 2000;
const FEW_CHANGES = 20;
const STATUSES: Record<string, IssueStatus> = {
  started: "started",
  completed: "done",
  canceled: "cancelled",
  duplicate: "cancelled",
};

export class Board {
  readonly project: string;
  /** Without META issues. */
  readonly issues: Map<string, Issue> = new Map();
  readonly metas: Set<string> = new Set();
  /** The issues that the project was made with: Slipway's own, up to its META issue. */
  readonly founding: Set<string> = new Set();
  /** By issue. Each team has its own states. */
  readonly teams: Map<string, string> = new Map();
  /** Slipway's comments, by id. */
  readonly posted: Map<string, Comment & { issue: string }> = new Map();
  readonly #linear: Linear;
  readonly #meta: string | undefined;
  readonly #comments = new Map<string, Map<string, Comment>>();
  /** The latest change that has been read, by Linear's clock. */
  readonly #latest = { issues: 0, comments: 0 };

  constructor(linear: Linear, project: string, meta?: string) {
    this.#linear = linear;
    this.project = project;
    this.#meta = meta;
  }

  async pull(whole: boolean): Promise<void> {
    await this.pullIssues(whole);
    const nodes = await this.#changed("comments", { issue: { project: { id: { eq: this.project } } } }, whole);
    if (whole) for (const comments of this.#comments.values()) comments.clear();
    for (const { id, body, createdAt, updatedAt, issue, user, botActor } of nodes) {
      this.#latest.comments = Math.max(this.#latest.comments, Date.parse(updatedAt));
      const comment = { author: visible(user?.name ?? ""), text: visible(body), createdAt };
      if (isOwn(id)) this.posted.set(id, { ...comment, issue: issue?.id ?? "" });
      else if (issue && user && !user.app && !botActor) this.#commentsOn(issue.id).set(id, comment);
    }
  }

  async pullIssues(whole: boolean): Promise<void> {
    const nodes = await this.#changed("issues", { project: { id: { eq: this.project } } }, whole);
    for (const { id, inverseRelations } of nodes) {
      if (inverseRelations.pageInfo.hasNextPage) inverseRelations.nodes = await this.#linear.all("relations", { id });
    }
    if (whole) this.issues.clear();
    nodes.sort((a, b) => a.identifier.localeCompare(b.identifier, "en", { numeric: true }));
    for (const node of nodes) {
      this.#latest.issues = Math.max(this.#latest.issues, Date.parse(node.updatedAt));
      this.teams.set(node.id, node.team.id);
      if (this.metas.size === 0 && isOwn(node.id)) this.founding.add(node.id);
      if (node.id !== this.#meta && !node.title.startsWith(META_TITLE)) this.issues.set(node.id, this.#read(node));
      else if (!node.trashed) this.metas.add(node.id);
    }
  }

  #changed<Kind extends "issues" | "comments">(
    kind: Kind,
    filter: object,
    whole: boolean,
  ): Promise<Array<Nodes[Kind]>> {
    const latest = this.#latest[kind];
    if (whole || latest === 0) return this.#linear.all(kind, { filter });
    const updatedAt = { gt: new Date(latest - OVERLAP_MS).toISOString() };
    return this.#linear.all(kind, { filter: { ...filter, updatedAt } }, FEW_CHANGES);
  }

  #commentsOn(issue: string): Map<string, Comment> {
    if (!this.#comments.has(issue)) this.#comments.set(issue, new Map());
    return this.#comments.get(issue) as Map<string, Comment>;
  }

  #read(node: IssueNode): Issue {
    const status = statusOf(node.state);
    const blocking = node.inverseRelations.nodes.filter(({ type }) => type === "blocks");
    return {
      id: node.id,
      name: node.identifier,
      key: node.identifier,
      ...readIssue(node.title, node.description ?? ""),
      priority: node.priority || undefined,
      category: node.labels.nodes[0]?.name,
      status: node.trashed || (node.archivedAt && status !== "done") ? "cancelled" : status,
      held: node.state.type === "triage",
      blockers: blocking.map(({ issue }) => ({ id: issue.id, open: isOpen(statusOf(issue.state)) })),
      comments: this.#commentsOn(node.id),
    };
  }
}

/** By type, since teams rename their states. */
function statusOf({ type }: { type: string }): IssueStatus {
  return STATUSES[type] ?? "todo";
}
