// One sitting: a process holds the run, from `build` or `resume` until it finishes, pauses or is stopped.

import { freemem } from "node:os";
import type { Provider } from "../agents/provider.ts";
import { messageOf } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import { eventsFor, type Instruction } from "../core/instructions.ts";
import type { Choices, Limits } from "../core/limits.ts";
import type { Person } from "../core/person.ts";
import type { Step } from "../core/steps.ts";
import { dollars } from "../core/text.ts";
import { temporalSecrets } from "../fleet/connection.ts";
import type { Fleet } from "../fleet/coordinator.ts";
import { writeStepFile } from "../report/step-file.ts";
import { writeReports } from "../report/write.ts";
import { followTracker } from "../sources/trackers/follow.ts";
import type { RunContext, StepContext } from "../steps/context.ts";
import { errand } from "../steps/errand.ts";
import { planEdits } from "../steps/plan-file.ts";
import { personsCommit } from "../steps/run-branch.ts";
import { checkSeats } from "../steps/seats.ts";
import { settle } from "../steps/settle.ts";
import { specEdits } from "../steps/spec-file.ts";
import { strayModels } from "../store/config/role-names.ts";
import type { Config } from "../store/config/types.ts";
import { drain } from "../store/inbox.ts";
import type { Journal } from "../store/journal.ts";
import { pruneRuns } from "../store/prune-runs.ts";
import { muster, type Pace, stageLimits } from "../team/muster.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { pruneLanes, recoverLanes } from "../workspace/lanes/upkeep.ts";
import { openWorkspace } from "../workspace/open.ts";
import { anySignal } from "../workspace/signals.ts";
import { execute } from "./executor.ts";
import { limitsOf, mergeChoices, withChoices } from "./limits.ts";
import { lookAhead } from "./look-ahead.ts";
import { quoter } from "./quote.ts";
import { warmLanes } from "./warm.ts";

const INBOX_POLL_MS = 250;
/** An agent's runtime, with a test run beside it. */
const LANE_BYTES = 500 * 2 ** 20;
/** In lanes. */
const ROOM_FOR_WAITING_RUNTIMES = 3;

export interface Sitting extends Pace, Pick<Limits, "answers" | "maxSessions" | "only"> {
  repo: Repo;
  config: Config;
  provider: Provider;
  person?: Person;
  secrets?: string[];
  journal: Journal;
  choices: Choices;
  news: Happening[];
  instructions: Instruction[];
  signal?: AbortSignal;
}

export async function sit(sitting: Sitting): Promise<void> {
  const { repo, provider, person, journal, answers, maxSessions } = sitting;
  const { state, dir } = journal;
  const { errandsOnly } = state.charter;
  const record = (...happenings: Happening[]): void => journal.record(...happenings);
  const note = (text: string): void => record({ type: "note", text });
  const stop = new AbortController();
  const signal = anySignal(stop.signal, sitting.signal);

  const perform = await performerFor(errandsOnly);
  const choices = mergeChoices(state.choices, sitting.choices);
  const config = withChoices(sitting.config, choices);
  record(...muster(repo.root, state, config, choices));
  record(...planEdits({ state, dir, repo }), ...sitting.news);
  record(...specEdits({ state, dir, repo }));
  for (const instruction of sitting.instructions) record(...eventsFor(state, instruction));
  const limits: Limits = {
    ...limitsOf(config, { answers, maxSessions }),
    ...stageLimits(state.team, config, sitting),
    only: sitting.only,
  };
  const wanted = limits.lanes;
  if (choices.lanes === undefined && !choices.temporal) limits.lanes = Math.min(limits.lanes, lanesThatFit());
  record({ type: "sitting.started", limits, choices });
  if (limits.lanes < wanted)
    note(`Memory is short: ${limits.lanes} of ${wanted} lanes are used. --lanes overrides that.`);
  for (const warning of [...config.warnings, ...strayModels(config.models, state.charter.roles)]) note(warning);
  if (!errandsOnly && limits.sprintBudgetUsd !== undefined && limits.sprintBudgetUsd < limits.budgetUsd)
    note(`A sprint pauses at its own cap, ${dollars(limits.sprintBudgetUsd)}.`);
  const added = state.baseline
    ? config.checks?.filter(({ name }) => !state.checks.some((known) => known.name === name))
    : [];
  if (added?.length) record({ type: "checks.added", checks: added });

  const secrets = [...(sitting.secrets ?? []), ...temporalSecrets()];
  const workspace = openWorkspace(repo, config, { secrets, onNote: note });
  if (!choices.temporal) journal.listen(warmLanes(workspace));
  const shared = { repo, config, provider, person, dir, state, record, lanes: workspace.lanes };
  const context: RunContext = { ...shared, quote: quoter(shared, signal) };
  const over = new AbortController();
  const hasRoom = lanesThatFit() >= limits.lanes + ROOM_FOR_WAITING_RUNTIMES;
  if (provider.expect && hasRoom && !choices.temporal && !errandsOnly) {
    context.lookAhead = lookAhead(context, journal, over.signal);
  }
  const readInbox = (obeysStop: boolean): void =>
    drain(dir, (message) => {
      try {
        if (message.kind !== "stop") record(...eventsFor(state, message));
        else if (obeysStop) stop.abort();
      } catch (error) {
        note(messageOf(error));
      }
    });
  const tracker = followTracker(repo.root, journal, signal);
  const lastLook = async (): Promise<Happening[]> => {
    await tracker?.look();
    readInbox(true);
    const moved = errandsOnly ? undefined : await personsCommit(context);
    return moved ? [moved] : [];
  };
  // A stop that was meant for the last sitting must not end this one.
  readInbox(false);
  const poll = setInterval(() => readInbox(true), INBOX_POLL_MS);
  let fleet: Fleet | undefined;
  try {
    if (choices.temporal) fleet = await (await import("../fleet/coordinator.ts")).Fleet.open(context, choices.temporal);
    // No baseline will find out that nobody can pay.
    await Promise.all([
      recoverLanes(repo, note),
      (errandsOnly || state.brief) &&
        provider.account?.(config.model, [{ provider: config.provider, model: config.model }]),
    ]);
    if (!sitting.only) record(...(await (fleet ? fleet.checkSeats(signal) : checkSeats(context))));
    record(...(await lastLook()));
    await execute({
      journal,
      signal,
      lastLook,
      async perform(step, stepSignal) {
        const stepContext = { ...context, signal: stepSignal };
        const performing = fleet?.takes(step) ? fleet.perform(step, stepContext) : perform(step, stepContext);
        const results = await settle(await performing, context);
        // A result that has been paid for is never lost for the sake of its readable copy.
        await writeStepFile(dir, state, step, results).catch((error) => note(messageOf(error)));
        return results;
      },
    });
    // Runtimes that still wait take a moment to end, which they can do beside the reports.
    over.abort();
    if (state.status !== "paused" && !errandsOnly)
      await writeReports(repo.root, state).catch((error) => note(messageOf(error)));
    if (!signal.aborted) await Promise.all([pruneLanes(repo), pruneRuns(repo.root, note)]);
  } finally {
    clearInterval(poll);
    over.abort();
    await Promise.all([workspace.close(), tracker?.close(), fleet?.close()]);
  }
}

/** The other steps bring in every check and its parsers, which a run of errands would only wait for. */
async function performerFor(errandsOnly = false): Promise<(step: Step, context: StepContext) => Promise<Happening[]>> {
  if (errandsOnly) return (step, context) => errand(step as Extract<Step, { kind: "errand" }>, context);
  return (await import("../steps/perform.ts")).perform;
}

/** macOS counts its file cache as used, so only Linux is believed. */
function lanesThatFit(): number {
  if (process.platform !== "linux") return Number.POSITIVE_INFINITY;
  return Math.max(
    1,
    Math.floor(Math.min(freemem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / LANE_BYTES),
  );
}
