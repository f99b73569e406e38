import type { Plan } from "./work.ts";

export interface PlanProblem {
  message: string;
  /** The task or criterion to look at. */
  id?: string;
}

interface Dependent {
  id: string;
  depends?: string[];
}

/** Everything that keeps a plan from being built. */
export function planProblems(plan: Pick<Plan, "criteria" | "tasks">): PlanProblem[] {
  return [
    ...dependencyProblems(plan.tasks, "task"),
    ...dependencyProblems(plan.criteria, "criterion"),
    ...coverageProblems(plan),
  ];
}

/** Repeated ids, unknown dependencies and cycles. */
export function dependencyProblems(items: Dependent[], noun: "task" | "criterion"): PlanProblem[] {
  const problems: PlanProblem[] = [];
  const graph = new Map<string, string[]>();
  for (const { id, depends = [] } of items) {
    if (graph.has(id)) problems.push({ id, message: `The ${noun} id "${id}" is repeated.` });
    else graph.set(id, depends);
  }
  for (const { id, depends = [] } of items) {
    for (const other of depends.filter((other) => !graph.has(other))) {
      problems.push({ id, message: `The ${noun} "${id}" has an unknown dependency, "${other}".` });
    }
  }
  for (const cycle of cycles(graph)) {
    problems.push({ id: cycle[0], message: `Dependency cycle: ${cycle.join(" → ")}` });
  }
  return problems;
}

function coverageProblems({ criteria, tasks }: Pick<Plan, "criteria" | "tasks">): PlanProblem[] {
  const known = new Set(criteria.map(({ id }) => id));
  const covered = new Set(tasks.flatMap(({ covers }) => covers));
  const unknown = tasks.flatMap(({ id, covers }) =>
    covers
      .filter((criterion) => !known.has(criterion))
      .map((criterion) => ({ id, message: `The task "${id}" covers an unknown criterion, "${criterion}".` })),
  );
  const uncovered = criteria
    .filter(({ id, imported }) => !imported && !covered.has(id))
    .map(({ id }) => ({ id, message: `No task covers the criterion "${id}".` }));
  return [...unknown, ...uncovered];
}

/** Cycles that share no id, so that the report on a tangle is no longer than the plan. */
function cycles(graph: Map<string, string[]>): string[][] {
  const found: string[][] = [];
  const seen = new Set<string>();
  for (const root of graph.keys()) {
    if (seen.has(root)) continue;
    seen.add(root);
    const path = [{ id: root, next: 0 }];
    const depths = new Map([[root, 0]]);
    // No new cycle may begin above this depth: it would pass through a reported one.
    let floor = 0;
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const id = graph.get(top.id)?.[top.next++];
      if (id === undefined) {
        depths.delete(top.id);
        path.pop();
        floor = Math.min(floor, path.length);
      } else if ((depths.get(id) ?? -1) >= floor) {
        found.push([...path.slice(depths.get(id)).map((step) => step.id), id]);
        floor = path.length;
      } else if (!seen.has(id)) {
        seen.add(id);
        depths.set(id, path.length);
        path.push({ id, next: 0 });
      }
    }
  }
  return found;
}
