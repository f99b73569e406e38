// Makes the project, and an issue for each criterion that has none.
import type { Happening } from "../../../core/events.ts";
import type { RunState } from "../../../core/state.ts";
import { clip } from "../../../core/text.ts";
import type { IssueLink } from "../../../core/tracker.ts";
import type { Criterion } from "../../../core/work.ts";
import { criteriaAtHand } from "../changes.ts";
import { describeIssue, inert, titleOf } from "../text.ts";
import { linkOf, wordsOf } from "../work.ts";
import { META_TITLE } from "./board.ts";
import { idFor, issueIds } from "./ids.ts";
import type { Mirror } from "./mirror.ts";
import { teamNamed } from "./workflow.ts";

const MAX_CONTENT = 100_000;

/** Links the issues that were made from criteria. Linear rewrites Markdown, so its words count from here on. */
export function recognise(mirror: Mirror): Happening[] {
  const links = unpublished(mirror).flatMap(({ id, criterion }) => {
    const issue = mirror.board.issues.get(id);
    if (!issue) return [];
    const link = { ...linkOf(issue, criterion), words: wordsOf(issue), priority: issue.priority };
    return [[id, { ...link, unrelated: link.blockers.length > 0 }] as const];
  });
  return links.length > 0 ? [{ type: "tracker.seen", links: Object.fromEntries(links) }] : [];
}

export async function createProject({ linear, project, journal: { state } }: Mirror): Promise<void> {
  const team = teamNamed(await linear.all("teams"), project.team);
  const content = inert(clip(state.intakes[0]?.context || state.context, MAX_CONTENT));
  await linear.create("Project", [{ id: project.project, name: clip(project.name, 80), teamIds: [team.id], content }]);
}

export async function createIssues(mirror: Mirror): Promise<void> {
  const { linear, board, workflow, project, journal } = mirror;
  const link = (): void => {
    for (const event of recognise(mirror)) journal.record(event);
  };
  link();
  const wanted = unpublished(mirror);
  const lacksMeta = !board.teams.has(project.meta) && !journal.state.handled.has(project.meta);
  if (wanted.length === 0 && !lacksMeta) return;
  const teamId = teamNamed(await linear.all("teams"), project.team).id;
  const labelsOf = await workflow.labelsFor(
    teamId,
    wanted.flatMap(({ criterion }) => criterion.category ?? []),
  );
  const [todo, done] = [await workflow.stateFor(teamId, "todo"), await workflow.stateFor(teamId, "done")];
  const shared = { teamId, projectId: project.project, stateId: todo };
  const issues = wanted.map(({ id, criterion }) => ({
    ...shared,
    id,
    title: inert(titleOf(criterion)),
    description: describeIssue(criterion),
    priority: criterion.priority === undefined ? 0 : Math.min(4, Math.max(1, Math.round(criterion.priority))),
    labelIds: labelsOf(criterion.category),
    stateId: criterion.imported ? done : todo,
  }));
  const description = "Slipway adds a summary here after each sitting. This issue is never built.";
  const meta = { ...shared, id: project.meta, title: `${META_TITLE} Project Progress Tracker`, description };
  // One that a person has since moved out of the project is never seen again, and must not be sent for ever.
  await linear.create("Issue", lacksMeta ? [...issues, meta] : issues, (batch) =>
    journal.record({ type: "tracker.seen", handled: batch.map(({ id }) => id) }),
  );
  await board.pullIssues(false);
  link();
}

export async function createRelations(mirror: Mirror): Promise<void> {
  const { linear, board, journal } = mirror;
  const links = [...journal.state.links];
  const pending = links.filter(([id, { unrelated }]) => unrelated && board.issues.has(id));
  if (pending.length === 0 || unpublished(mirror).length > 0) return;
  const issueOf = new Map(links.filter(([id]) => board.issues.has(id)).map(([id, { criterion }]) => [criterion, id]));
  const relations = pending.flatMap(([blocked, { blockers }]) =>
    blockers
      .flatMap((criterion) => issueOf.get(criterion) ?? [])
      .filter((blocker) => !board.issues.get(blocked)?.blockers.some(({ id }) => id === blocker))
      .map((blocker) => ({ id: idFor(blocker, blocked), type: "blocks", issueId: blocker, relatedIssueId: blocked })),
  );
  await linear.create("IssueRelation", relations, (batch) => {
    for (const { issueId, relatedIssueId } of batch)
      board.issues.get(relatedIssueId)?.blockers.push({ id: issueId, open: true });
  });
  const related = pending.map(([id]) => [id, { ...(journal.state.links.get(id) as IssueLink), unrelated: false }]);
  journal.record({ type: "tracker.seen", links: Object.fromEntries(related) });
}

function unpublished({ board, project, journal: { state } }: Mirror): Array<{ id: string; criterion: Criterion }> {
  const taken = takenCriteria(state);
  for (const [id, { key }] of board.issues) if (!state.links.has(id)) taken.add(key);
  const criteria = criteriaAtHand(state);
  if (criteria.every(({ id }) => taken.has(id))) return [];
  const ids = issueIds(project.project, criteria);
  return criteria
    .map((criterion) => ({ id: ids.get(criterion.id) as string, criterion }))
    .filter(({ id, criterion }) => !taken.has(criterion.id) && !state.links.has(id))
    .filter(({ id }) => board.issues.has(id) || !state.handled.has(id));
}

function takenCriteria({ links }: RunState): Set<string> {
  return new Set([...links.values()].map(({ criterion }) => criterion));
}
