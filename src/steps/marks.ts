import { criteriaInForce, labelOf } from "../core/gate.ts";
import type { RunState } from "../core/state.ts";
import { tasksWith } from "../core/task-index.ts";
import { clip } from "../core/text.ts";
import { renderFeatureList, withoutFeatures } from "../sources/feature-list-writer.ts";
import { markSource } from "../sources/marks.ts";
import type { Marks } from "../sources/types.ts";
import { featureReportPath } from "../store/runs.ts";

/** The source file with the run's progress in it. `landings` limits that to the start of the run branch. */
export function withProgress(
  state: RunState,
  file: Uint8Array | undefined,
  landings = state.history.length,
): Uint8Array | undefined {
  const { backlog } = state.source;
  if (!backlog) return undefined;
  const criteria = criteriaInForce(state).map(({ criterion }) => criterion);
  const dropped = backlog.dropped?.filter((id) => !state.criteria.has(id)) ?? [];
  const whole = backlog.generated ? renderFeatureList(criteria, file && withoutFeatures(file, dropped)) : file;
  return whole && markSource(whole, backlog.path, marksOf(state, landings));
}

export function marksOf(state: RunState, landings: number = state.history.length): Marks {
  const isIn = (id: string): boolean => (state.tasks.get(id)?.landing ?? 0) < landings;
  const reported = criteriaInForce(state)
    .filter(({ report, tasks }) => report && tasks.every(isIn))
    // The lack of an answer is no reason to take a tick away.
    .filter(({ criterion, report }) => !(criterion.imported && report?.result === "unverified"));
  const criteria = reported.map((criterion) => ({
    id: criterion.criterion.id,
    passes: criterion.report?.result === "pass",
    at: new Date(criterion.reportedAt ?? 0).toISOString(),
    notes: clip(`${labelOf(criterion)}: ${criterion.report?.evidence}`, 500),
    reportPath: featureReportPath(state.charter.run, criterion.criterion.id),
  }));
  const passed = new Set(criteria.filter(({ passes }) => passes).map(({ id }) => id));
  const finished = tasksWith(state, "landed").filter(
    ({ task }) => isIn(task.id) && task.covers.every((id) => passed.has(id)),
  );
  return { tasks: finished.map(({ task }) => task.id), criteria };
}
