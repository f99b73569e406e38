// `--scan`: a command in every project under a folder.
import type { Command } from "commander";
import { NothingToDo, UsageError } from "../../core/errors.ts";
import { summaryOf } from "../../core/outcome.ts";
import type { RunState } from "../../core/state.ts";
import { doneCount } from "../../core/task-index.ts";
import { count, thousands } from "../../core/text.ts";
import type { BuildInput } from "../../engine/open-run.ts";
import { acrossProjects, type Visit } from "../../operations/across/across.ts";
import { hasShownPlan } from "../../operations/goals.ts";
import type { QaInput } from "../../operations/qa/open.ts";
import { goalRows } from "../../report/goal.ts";
import { usageReport } from "../../report/usage.ts";
import { listRuns } from "../../store/runs.ts";
import { openRepo } from "../../workspace/git/repo.ts";
import { cleanLanes } from "../../workspace/lanes/upkeep.ts";
import { acrossOptions, conclude, type Row, type ScanFlags } from "../across.ts";
import { tell } from "../output.ts";
import type { SCANNABLE } from "../surface/goals.ts";
import { GOAL_WORK, type GoalFlags, type Work } from "./goals.ts";

type Flags = ScanFlags & GoalFlags & BuildInput & QaInput;
type Name = (typeof SCANNABLE)[number];

/** Options that are about one project, or one terminal. */
const FOR_ONE = ["projectDir", "watch", "by", "newSpec", "tracker", "project", "issue", "label"];

const LOOKS = {
  async status({ root, orchestrator }: Visit): Promise<Row> {
    const state = listRuns(root).length > 0 ? (await orchestrator.status()).state : undefined;
    if (!state || state.ended === "done") return { status: "idle", detail: "No runs that build." };
    const { usd: costUsd, unpricedTokens } = state.spend;
    return { ...rowOf(state), status: state.ended ?? state.status, costUsd, unpricedTokens };
  },
  async usage({ root }: Visit): Promise<Row> {
    const { summary } = usageReport(root, { all: true });
    if (summary.total_sessions === 0) throw new NothingToDo("Nothing has been spent.");
    const detail = `${count(summary.total_sessions, "session")}, ${thousands(summary.total_tokens)} tokens`;
    const { estimated_cost_usd: costUsd, unpriced_tokens: unpricedTokens } = summary;
    return { status: "used", detail, costUsd, unpricedTokens, data: { summary } };
  },
  async clean({ root }: Visit): Promise<Row> {
    const { removed, saved } = await cleanLanes(await openRepo(root), tell);
    const detail = [`Removed ${count(removed.length, "lane")}.`, ...saved.map((ref) => `Work is kept in ${ref}.`)];
    return { status: "cleaned", detail: detail.join(" "), data: { removed, saved } };
  },
};

const WORKS: Record<Exclude<Name, keyof typeof LOOKS>, (flags: Flags) => Work> = {
  ...GOAL_WORK,
  build({ request, spec, context, forceSpec, features, size, full, agentsDir, new: anew }) {
    const input = { request, spec: spec ?? context, forceSpec, features, size, full, agentsDir, new: anew };
    return (orchestrator, options) => orchestrator.build({ ...input, orRoadmap: true }, options);
  },
  qa({ spec, featureId, regression }) {
    return (orchestrator, options) => orchestrator.qa({ spec, featureId, regression }, options);
  },
};

export async function scan(command: Command): Promise<number> {
  const name = command.name() as Name;
  const flags = { ...command.opts<Flags>(), request: command.args[0] };
  const single = command.options.find(
    (option) => FOR_ONE.includes(option.attributeName()) && option.attributeName() in flags,
  );
  const clash = single?.long ?? (name === "build" ? undefined : command.args[0]);
  if (clash) throw new UsageError(`${clash} is for one project, and --scan is for many.`, "Leave one of them out.");

  const looks = name in LOOKS ? LOOKS[name as keyof typeof LOOKS] : undefined;
  const options = acrossOptions(flags, !looks);
  const across = await acrossProjects(options, looks ?? sitting(name as keyof typeof WORKS, flags));
  return conclude(across, (row) => row, { json: flags.json, signal: options.signal });
}

function sitting(name: keyof typeof WORKS, flags: Flags): (visit: Visit) => Promise<Row> {
  const work = WORKS[name](flags);
  const { provider, model, maxRounds, maxSessions, timeoutMinutes, auto, step, manual } = flags;
  const options = {
    yes: Boolean(flags.yes || flags.autoApprove),
    provider,
    model,
    maxRounds,
    maxSessions,
    timeoutMinutes,
    auto,
    step,
    specialists: flags.with,
    manual,
  };
  return async ({ orchestrator, signal }) => {
    const { state } = await work(orchestrator, { ...options, signal });
    return { ...rowOf(state), ...(name === "plan" && hasShownPlan(state) ? { status: "planned" } : {}) };
  };
}

function rowOf(state: RunState): Row {
  const { status, ended, reasons, charter, tasks } = state;
  const progress = tasks.size > 0 ? [`${doneCount(state)} of ${count(tasks.size, "task")}`] : [];
  const facts = reasons[0] ?? [...progress, ...goalRows(state).map(([, text]) => text)].join("; ");
  return {
    status: ended === "done" && status === "approved" ? ended : status,
    detail: charter.errandsOnly ? facts : [charter.run, facts].filter(Boolean).join(": "),
    data: summaryOf(state),
  };
}
