// What people have done in the tracker since the run last looked, as events. Pure.
import type { Happening } from "../../core/events.ts";
import { describeCriterion, fenced } from "../../core/prompt-parts.ts";
import type { RunState, TaskState } from "../../core/state.ts";
import { isDone } from "../../core/task-index.ts";
import { canHear } from "../../core/tasks.ts";
import { clip, freshId, some } from "../../core/text.ts";
import { type IssueLink, tasksCovering } from "../../core/tracker.ts";
import type { Criterion } from "../../core/work.ts";
import { hashOf } from "../../store/hash.ts";
import type { Issue } from "./types.ts";
import { breakCycles, criterionOf, isOpen, linkOf, waitingIssues, wordsOf, workFor } from "./work.ts";

const MAX_COMMENT = 8000;

/** The criteria that the run has, or that wait in its plan. */
export function criteriaAtHand({ criteria, intakes }: RunState): Criterion[] {
  const waiting = intakes.flatMap((intake) => (intake.request === undefined ? intake.criteria : []));
  const all = [...[...criteria.values()].map(({ criterion }) => criterion), ...waiting];
  return [...new Map(all.map((criterion) => [criterion.id, criterion])).values()];
}

/** Links the issues that the run began with, as they were then. */
export function firstLinks(state: RunState, issues: Map<string, Issue>): Happening[] {
  const criteria = new Map(criteriaAtHand(state).map((criterion) => [criterion.id, criterion]));
  for (const { criterion } of state.links.values()) criteria.delete(criterion);
  const links = [...issues.values()].flatMap(({ id, key, name }) => {
    const criterion = state.links.has(id) ? undefined : criteria.get(key);
    return criterion ? [[id, linkOf({ name, status: criterion.imported ? "done" : "todo" }, criterion)] as const] : [];
  });
  return links.length > 0 ? [{ type: "tracker.seen", links: Object.fromEntries(links) }] : [];
}

/** Comments that no developer of this criterion has had, oldest first. An edited one counts as new. */
export function unheard({ handled }: RunState, issue: Issue, criterion: string): Array<{ key: string; text: string }> {
  return [...issue.comments]
    .sort(([, a], [, b]) => a.createdAt.localeCompare(b.createdAt))
    .map(([id, { author, text }]) => ({
      key: `${criterion}/${id}/${hashOf(text)}`,
      text: `${author} commented on ${issue.name}:\n${fenced(clip(text, MAX_COMMENT))}`,
    }))
    .filter(({ key }) => !handled.has(key));
}

/** Nothing while a plan waits for approval, and nothing for a task in the merge queue: those are seen to later. */
export function changesFor(state: RunState, issues: Map<string, Issue>): Happening[] {
  if (state.intakes.length > 0) return [];
  const changes = new Changes(state);
  const waiting = waitingIssues(issues);
  for (const [id, link] of state.links) if (!issues.has(id)) changes.withdraw(id, { ...link, status: "cancelled" });
  for (const issue of issues.values()) {
    const link = state.links.get(issue.id);
    if (isOpen(issue.status) && !waiting.has(issue)) changes.takeIn(issue, link);
    else if (link)
      changes.withdraw(issue.id, {
        ...link,
        status: waiting.has(issue) && link.status === "done" ? "done" : issue.status,
      });
  }
  return changes.events();
}

function isEdited(issue: Issue, link: IssueLink): boolean {
  return !issue.outsider && wordsOf(issue) !== link.words;
}

class Changes {
  readonly #state: RunState;
  readonly #links = new Map<string, IssueLink>();
  readonly #added: Array<{ issue: Issue; id: string; round: number }> = [];
  readonly #changed: Criterion[] = [];
  readonly #dropped: string[] = [];
  readonly #handled: string[] = [];
  readonly #told: Happening[] = [];
  readonly #notes = new Map<string, string[]>();

  constructor(state: RunState) {
    this.#state = state;
  }

  /** Work that has landed stays on the branch, so it stays under the gate too. */
  withdraw(id: string, link: IssueLink): void {
    const open = this.#unbuilt(link);
    // A fix for an issue at Done means that its work has since been found wanting, and not that nobody wants it.
    const unbuilt = link.status === "done" && open.every(({ task }) => task.kind === "fix") ? [] : open;
    if (!unbuilt.every(canHear)) return;
    if (unbuilt.length > 0) {
      this.#dropped.push(link.criterion);
      const sharing = unbuilt.filter(({ task }) => task.covers.length > 1);
      this.#tell(sharing, `Criterion ${link.criterion} is no longer wanted. Leave it out.`);
      this.#note("No longer to be built", link);
    }
    this.#links.set(id, unbuilt.length > 0 ? { ...link, dropped: true } : link);
  }

  takeIn(issue: Issue, link: IssueLink | undefined): void {
    if (link && issue.outsider && wordsOf(issue) !== link.words) this.#ignoreEdit(issue, link);
    else if (!link || link.dropped || this.#isReopened(issue, link)) this.#add(issue, link);
    else if (this.#unbuilt(link).every(canHear)) this.#update(issue, link);
  }

  /** Its author can also close and reopen it, which must not bring the new words in either. */
  #ignoreEdit(issue: Issue, link: IssueLink): void {
    const key = `${link.criterion}/edit/${wordsOf(issue)}/${link.dropped ? "out" : "in"}`;
    if (!this.#state.handled.has(key)) {
      this.#handled.push(key);
      const outcome = link.dropped ? "left out of this run" : "built as it was";
      this.#note(`Edited, but its author has no write access, so ${outcome}`, link);
    }
    if (!link.dropped && this.#unbuilt(link).every(canHear)) this.#update(issue, link);
  }

  /** Or it has been edited since its work landed, which comes to the same. */
  #isReopened(issue: Issue, link: IssueLink): boolean {
    const hasLanded = tasksCovering(this.#state, link.criterion).some(({ status }) => status === "landed");
    const isBuilt = hasLanded || this.#state.criteria.get(link.criterion)?.criterion.imported === true;
    return isBuilt && this.#unbuilt(link).length === 0 && (link.status === "done" || isEdited(issue, link));
  }

  #update(issue: Issue, link: IssueLink): void {
    const known = this.#state.criteria.get(link.criterion)?.criterion;
    const unbuilt = this.#unbuilt(link);
    const edited = isEdited(issue, link);
    const words = edited ? wordsOf(issue) : link.words;
    // On GitHub, blockers are among the words.
    const blockers = link.unrelated || words !== wordsOf(issue) ? link.blockers : this.#blockersOf(issue);
    this.#links.set(issue.id, { ...link, status: issue.status, words, priority: issue.priority, blockers });
    if (!known || unbuilt.length === 0) return;
    if (edited) this.#note("Edited", link);
    const amended = { ...known, depends: blockers, ...(edited && { text: issue.text, steps: issue.steps }) };
    if (issue.priority !== link.priority) amended.priority = issue.priority;
    if (edited || issue.priority !== link.priority || blockers.join() !== link.blockers.join())
      this.#changed.push(amended);
    if (edited)
      this.#tell(unbuilt, `${issue.name} has been edited. It now reads:\n${fenced(describeCriterion(amended))}`);
    for (const { key, text } of unheard(this.#state, issue, link.criterion)) {
      this.#handled.push(key);
      this.#tell(unbuilt, text);
    }
  }

  events(): Happening[] {
    const state = this.#state;
    const ids = new Map(this.#added.map(({ issue, id }) => [issue.id, id]));
    const criteria = this.#added.map(({ issue, id }) => criterionOf(issue, id, this.#blockersOf(issue, ids)));
    breakCycles(criteria);
    for (const [index, { issue, round }] of this.#added.entries())
      this.#links.set(issue.id, linkOf(issue, criteria[index] as Criterion, round));
    const links = [...this.#links].filter(([id, link]) => JSON.stringify(link) !== JSON.stringify(state.links.get(id)));
    const [changed, dropped, handled] = [this.#changed, this.#dropped, this.#handled];
    // Filing an issue in the run's own backlog is the person's word, so this plan is not asked about.
    const work = { ...workFor(criteria, (id) => state.criteria.get(id)?.tasks ?? []), approved: true };
    const events: Array<Happening | false> = [
      ...[...this.#notes].map(([what, names]): Happening => ({ type: "note", text: `${what}: ${some(names)}.` })),
      changed.length + dropped.length > 0 && { type: "criteria.amended", changed, dropped },
      ...this.#told,
      criteria.length > 0 && { type: "work.added", work },
      links.length + handled.length > 0 && { type: "tracker.seen", links: Object.fromEntries(links), handled },
    ];
    return events.filter((event) => event !== false);
  }

  #add(issue: Issue, earlier: IssueLink | undefined): void {
    const { tasks, criteria } = this.#state;
    const round = (earlier?.round ?? 0) + 1;
    const id = freshId(earlier ? `${issue.key}-v${round}` : issue.key, {
      has: (id) => tasks.has(id) || criteria.has(id),
    });
    if (earlier && !earlier.dropped) this.#dropped.push(earlier.criterion);
    this.#added.push({ issue, id, round });
    this.#note(earlier ? "To be built again" : "New in the tracker", issue);
  }

  #unbuilt({ criterion }: IssueLink): TaskState[] {
    return tasksCovering(this.#state, criterion).filter((task) => !isDone(task));
  }

  #blockersOf({ blockers }: Issue, added?: Map<string, string>): string[] {
    const { links, criteria } = this.#state;
    return blockers.flatMap(({ id }) => {
      const known = links.get(id)?.criterion ?? "";
      return added?.get(id) ?? (criteria.has(known) && !this.#dropped.includes(known) ? known : []);
    });
  }

  /** New words give a task that has failed a reason to try again. */
  #tell(tasks: TaskState[], text: string): void {
    for (const { task, status } of tasks) {
      this.#told.push({ type: "task.told", task: task.id, text });
      if (status === "failed") this.#told.push({ type: "retry.ordered", task: task.id });
    }
  }

  #note(what: string, { name }: { name: string }): void {
    this.#notes.set(what, this.#notes.get(what) ?? []);
    this.#notes.get(what)?.push(name);
  }
}
