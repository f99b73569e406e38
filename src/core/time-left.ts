import { developerLanes } from "./caps.ts";
import type { RunState } from "./state.ts";
import type { Step } from "./steps.ts";

/** A session that has outlasted the usual one is not about to end just for that. */
const MOST_DONE = 0.8;

/** A guess from this run's own pace. Undefined until a task has landed, and once there is no task left to build. */
export function timeLeftMs(state: RunState, now: number): number | undefined {
  const { byStatus, ready, throttle } = state;
  const building = [...state.running.values()].flatMap(({ step, since }) =>
    step.kind === "develop" ? { chain: state.tasks.get(step.task)?.chain ?? 1, ms: now - since } : [],
  );
  const canGoOn = building.length + ready.length + byStatus.submitted.size + byStatus.queued.size > 0;
  if (state.status !== "running" || state.intakes.length > 0 || byStatus.landed.size === 0 || !canGoOn)
    return undefined;

  const finished = byStatus.landed.size + byStatus.submitted.size + byStatus.queued.size;
  const task = (state.timeByKind.get("develop")?.ms ?? 0) / finished;
  const check = usual(state, "check") ?? 0;
  const done = (ms: number): number => Math.min(Math.max(0, ms), task * MOST_DONE);
  const work = byStatus.waiting.size * task + building.reduce((sum, { ms }) => sum + task - done(ms), 0);
  const behindQueue = [...byStatus.submitted, ...byStatus.queued].map((id) => (state.tasks.get(id)?.chain ?? 1) - 1);
  const longestChain = Math.max(
    ...[ready.at(-1)?.chain ?? 0, ...behindQueue].map((chain) => chain * (task + check)),
    ...building.map(({ chain, ms }) => chain * (task + check) - done(ms)),
  );
  const wait = Math.max(0, (throttle?.until ?? 0) - now);
  return wait + Math.max(work / developerLanes(state) + check, longestChain) + (usual(state, "review") ?? task);
}

function usual({ timeByKind }: RunState, kind: Step["kind"]): number | undefined {
  const time = timeByKind.get(kind);
  return time && time.ms / time.steps;
}
