import { briefHandlers } from "./brief.ts";
import { checkpointHandlers } from "./checkpoints.ts";
import { errandHandlers } from "./errands.ts";
import type { Event, EventOf } from "./events.ts";
import { findingHandlers } from "./findings.ts";
import { goalHandlers } from "./goal.ts";
import { intakeHandlers } from "./intake.ts";
import { jobHandlers } from "./jobs.ts";
import { publishingHandlers } from "./publishing.ts";
import { queueHandlers } from "./queue.ts";
import { reviewHandlers } from "./review.ts";
import { sittingHandlers } from "./sitting.ts";
import { specEditHandlers } from "./spec-edits.ts";
import { specialistHandlers } from "./specialists.ts";
import type { Handlers, RunState } from "./state.ts";
import { emptyStatusIndex } from "./task-index.ts";
import { taskHandlers } from "./tasks.ts";
import { teamHandlers, usualTeam } from "./team.ts";
import { trackerHandlers } from "./tracker.ts";

const handlers: Handlers = {
  ...sittingHandlers,
  ...intakeHandlers,
  ...taskHandlers,
  ...queueHandlers,
  ...reviewHandlers,
  ...findingHandlers,
  ...trackerHandlers,
  ...teamHandlers,
};

/** Each of these hears an event in turn, so that a later one can add to what the route made of it. */
const LAYERS = [
  handlers,
  jobHandlers,
  errandHandlers,
  goalHandlers,
  publishingHandlers,
  briefHandlers,
  specEditHandlers,
  specialistHandlers,
  checkpointHandlers,
];

type Handler = (state: RunState, event: Event) => void;

const HANDLERS_BY_TYPE = new Map<string, Handler[]>();
for (const [type, handle] of LAYERS.flatMap((layer) => Object.entries(layer)))
  HANDLERS_BY_TYPE.set(type, [...(HANDLERS_BY_TYPE.get(type) ?? []), handle as Handler]);

export function fold(events: Iterable<Event>): RunState {
  let state: RunState | undefined;
  for (const event of events) {
    if (state) advance(state, event);
    else if (event.type === "run.started") state = initialState(event);
    else break;
  }
  if (!state) throw new Error("A journal begins with run.started.");
  return state;
}

/** One more turn of the fold, in place: copying the state for each event would make long runs quadratic. */
export function advance(state: RunState, event: Event): void {
  if (state.status === "running" && event.type !== "sitting.started")
    state.workedMs += Math.max(0, event.at - state.updatedAt);
  state.updatedAt = event.at;
  for (const handle of HANDLERS_BY_TYPE.get(event.type) ?? []) handle(state, event);
}

function initialState({ charter, at }: EventOf<"run.started">): RunState {
  return {
    charter,
    source: charter.source,
    status: "running",
    reasons: [],
    startedAt: at,
    updatedAt: at,
    workedMs: 0,
    timeByKind: new Map(),
    // Nothing can start before a sitting gives its limits.
    limits: {
      lanes: 0,
      budgetUsd: 0,
      unpricedTokens: 0,
      maxRounds: 0,
      maxAttempts: 0,
      batchTasks: 1,
      batchLines: 1,
      answers: "nobody",
      sandbox: true,
    },
    choices: {},
    unsandboxed: false,
    size: charter.size ?? "micro",
    links: new Map(),
    handled: new Set(),
    context: "",
    spec: { requirements: [], edgeCases: [], risks: [] },
    intakes: [],
    grown: false,
    errands: new Map(),
    openErrands: new Set(),
    team: usualTeam(),
    specialists: new Map(),
    fallbacks: [],
    stages: { count: 0 },
    tasks: new Map(),
    criteria: new Map(),
    findings: new Map(),
    ready: [],
    byStatus: emptyStatusIndex(),
    foundations: [],
    unsettled: new Set(),
    recheck: new Set(),
    checks: [],
    summaries: [],
    stories: new Map(),
    staleStories: new Set(),
    tip: charter.base,
    green: charter.base,
    tipIsRed: false,
    history: [],
    queue: [],
    suspects: 0,
    probation: 1,
    recentConflicts: 0,
    sensitive: false,
    cursors: new Map(),
    earlyReviews: [],
    sealed: true,
    running: new Map(),
    jobs: new Map(),
    sessions: new Map(),
    failures: new Map(),
    left: new Set(),
    stepsStarted: 0,
    lastAgentStart: 0,
    developerSessions: 0,
    spend: { usd: 0, sprintUsd: 0, byRole: new Map(), byStep: new Map(), tokens: 0, unpricedTokens: 0 },
  };
}
