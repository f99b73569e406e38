import { branchOf, type RunState, type TaskStatus } from "./state.ts";
import { roundUsd } from "./usage.ts";

/** What `--json` prints for a run. */
export interface RunSummary {
  run: string;
  status: RunState["status"];
  reasons: string[];
  branch: string;
  tasks: Array<{ id: string; status: TaskStatus }>;
  costUsd: number;
  /** Of models with no known price, which `costUsd` leaves out. */
  unpricedTokens?: number;
  /** What to type to go on from a pause. */
  next?: string;
  ended?: RunState["ended"];
}

export interface Outcome extends RunSummary {
  state: RunState;
}

export function outcomeOf(state: RunState): Outcome {
  return { ...summaryOf(state), state };
}

export function summaryOf(state: RunState): RunSummary {
  const { charter, status, reasons, next, ended } = state;
  return {
    run: charter.run,
    status,
    reasons,
    branch: branchOf(charter.run),
    tasks: [...state.tasks.values()].map(({ task, status }) => ({ id: task.id, status })),
    costUsd: roundUsd(state.spend.usd),
    unpricedTokens: state.spend.unpricedTokens || undefined,
    next,
    ended,
  };
}

export interface Closing {
  run: string;
  closed: boolean;
  /** Why it was not closed. After a partial close, what is missing or open. */
  reasons: string[];
  /** What to type next, when it was not closed. */
  next?: string;
  /** The person's branch. */
  into?: string;
  commit?: string;
  /** Why its tracker has not been told yet. */
  untold?: string;
}
