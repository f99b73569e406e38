// A finding's life: open, fixing, fixed, and closed only by the reviewer that raised it.
import type { EventOf } from "./events.ts";
import { groupBy, unique } from "./lists.ts";
import type { ReportedFinding } from "./results.ts";
import { cycleLimit, ownerOf } from "./specialists.ts";
import type { FindingState, Handlers, RunState, TaskState } from "./state.ts";
import { addLooseTask, newTaskState } from "./task-index.ts";
import { freshId } from "./text.ts";
import type { Finding, Task } from "./work.ts";

export const ENGINE = "engine";

export const findingHandlers: Handlers = {
  "fix.assigned"(state, { task, findings: ids }) {
    const findings = ids.flatMap((id) => state.findings.get(id) ?? []).filter(({ status }) => status === "open");
    if (findings.length === 0 || state.tasks.has(task.id)) return;
    const fix = newTaskState(task, state.tasks.size);
    fix.findings = findings.map(({ id }) => id);
    // A later round goes to the session that already knows the fault.
    const earlier = state.tasks.get(findings[0]?.fixTask ?? "");
    if (earlier?.task.owner === task.owner) fix.session = earlier?.session;
    for (const finding of findings) {
      Object.assign(finding, { status: "fixing", fixTask: task.id, rounds: finding.rounds + 1 });
    }
    addLooseTask(state, fix);
  },
};

export function isSerious({ severity }: Finding): boolean {
  return severity !== "low";
}

export function unsettledFindings(state: RunState): FindingState[] {
  return [...state.unsettled].map((id) => state.findings.get(id) as FindingState);
}

/** One fix task for each file, so that reviewers who saw the same fault do not pay for it twice. */
export function fixesToAssign(state: RunState): Array<{ task: Task; findings: string[] }> {
  if (state.charter.verifies) return [];
  const due = unsettledFindings(state).filter(
    (open) => open.status === "open" && open.rounds < (cycleLimit(state, open) ?? state.limits.maxRounds),
  );
  const groups = groupBy(due, (open) => {
    const owner = ownerOf(state, open);
    return owner
      ? `${owner}:${open.finding.allowedPaths}`
      : (open.finding.file ?? `${open.role}:${open.criterion ?? ""}`);
  });
  return [...groups.values()].map((findings) => {
    const first = findings[0] as FindingState;
    const owner = ownerOf(state, first);
    const task: Task = {
      id: freshId(`fix-${first.id.toLowerCase()}`, state.tasks),
      kind: "fix",
      detail: findings.map(({ finding }) => finding.title).join("; "),
      depends: [],
      covers: unique(findings.flatMap(({ criterion }) => criterion ?? [])),
      paths: owner ? first.finding.allowedPaths : first.finding.file ? [first.finding.file] : [],
      owner,
    };
    return { task, findings: findings.map((finding) => finding.id) };
  });
}

export function fixLanded(state: RunState, task: TaskState): void {
  for (const id of task.findings) {
    const finding = state.findings.get(id) as FindingState;
    // The engine takes its own second look, by running the checks and stories again.
    if (finding.role === ENGINE) close(state, finding);
    else finding.status = "fixed";
  }
}

export function raiseEngineFinding(state: RunState, report: string, stories?: string[]): void {
  const earlier = [...state.findings.values()].findLast(({ role }) => role === ENGINE);
  const title = stories ? "A story that passed before now fails" : "The checks fail on the run branch";
  const finding: Finding = { severity: "high", title, detail: report };
  if (earlier && earlier.status !== "closed") Object.assign(earlier, { finding, stories });
  else raise(state, { role: ENGINE, finding, status: "open", rounds: earlier?.rounds ?? 0, stories });
}

/** A person's later commit can mend what the engine found. */
export function closeEngineFindings(state: RunState): void {
  for (const open of unsettledFindings(state)) if (open.role === ENGINE && open.status === "open") close(state, open);
}

export function takeFindings(state: RunState, review: EventOf<"review.finished">): void {
  const { role } = review;
  const lookedAt = review.lookedAt
    .flatMap((id) => state.findings.get(id) ?? [])
    .filter((finding) => finding.role === role && sawFix(state, finding, review.to));
  for (const finding of lookedAt) close(state, finding);
  const rounds = inheritedRounds(state, review);
  const own = [...lookedAt, ...unsettledFindings(state).filter((finding) => finding.role === role)];
  const report = (finding: Finding, earlier: FindingState | undefined, blocks: boolean, criterion?: string): void => {
    if (!earlier) raise(state, { role, finding, status: blocks ? "open" : "noted", rounds, criterion });
    else if (earlier.status === "closed" && blocks) reopen(state, earlier, finding);
  };

  for (const { repeats, onPassedCode, ...finding } of review.findings) {
    const earlier = own.find((known) => known.id === repeats || sameFinding(known.finding, finding));
    report(finding, earlier, blocks(state, role, { ...finding, onPassedCode: onPassedCode && !earlier }));
  }
  const explained = review.findings.some((finding) => blocks(state, role, finding));
  const failed = review.criteria.filter(({ result }) => result === "fail");
  for (const { id, evidence } of failed) {
    const earlier = own.find(({ criterion }) => criterion === id);
    const text = state.criteria.get(id)?.criterion.text ?? "";
    const finding: Finding = { severity: "high", title: `Criterion ${id} fails`, detail: `${text}\n\n${evidence}` };
    // QA most often reports one bug twice, as a finding and as a failed criterion: one fixer gets both.
    if (explained && failed.length === 1) finding.file = review.findings.find(({ file }) => file)?.file;
    report(finding, earlier, true, id);
  }
}

function blocks(state: RunState, role: string, finding: ReportedFinding): boolean {
  if (finding.onPassedCode) return finding.severity === "critical" || finding.severity === "high";
  return isSerious(finding) || finding.kind !== undefined || state.charter.roles[role]?.output === "qa";
}

export function sawFix(state: RunState, finding: FindingState, to: number): boolean {
  return finding.status === "fixed" && (state.tasks.get(finding.fixTask ?? "")?.landing ?? to) < to;
}

/** A fault found in a fix carries on that fix's count, so that rewording a complaint cannot keep a run going. */
function inheritedRounds(state: RunState, { from, to }: EventOf<"review.finished">): number {
  const landings = state.history.slice(from, to).filter(({ by }) => by !== "engine");
  const tasks = landings.map(({ task }) => state.tasks.get(task ?? ""));
  if (!tasks.every((task) => task?.task.kind === "fix")) return 0;
  const ids = tasks.flatMap((task) => task?.findings ?? []);
  return Math.max(0, ...ids.map((id) => state.findings.get(id)?.rounds ?? 0));
}

function sameFinding(a: Finding, b: Finding): boolean {
  return a.file === b.file && a.title.trim().toLowerCase() === b.title.trim().toLowerCase();
}

function raise(state: RunState, finding: Omit<FindingState, "id">): void {
  const id = `F${state.findings.size + 1}`;
  state.findings.set(id, { id, ...finding });
  if (finding.status === "open") state.unsettled.add(id);
}

function reopen(state: RunState, earlier: FindingState, finding: Finding): void {
  Object.assign(earlier, { finding, status: "open" });
  state.unsettled.add(earlier.id);
}

function close(state: RunState, finding: FindingState): void {
  finding.status = "closed";
  state.unsettled.delete(finding.id);
}
