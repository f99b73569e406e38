// A worker's part in one step: the job comes in as a parcel, and its return goes out as one.
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Provider } from "../agents/provider.ts";
import { capOn } from "../core/caps.ts";
import type { Happening } from "../core/events.ts";
import { advance } from "../core/fold.ts";
import { keyOf } from "../core/steps.ts";
import { perform } from "../steps/perform.ts";
import { checkSeats } from "../steps/seats.ts";
import { workRef } from "../workspace/git/ref-names.ts";
import type { Repo } from "../workspace/git/repo.ts";
import type { Equipment } from "./equipment.ts";
import { filesIn, pack, unpack } from "./parcel.ts";
import { type Job, type Return, toFailure } from "./protocol.ts";
import type { SharedSettings } from "./settings.ts";

export interface Shift {
  worker: string;
  repo: Repo;
  equip(settings: SharedSettings): Equipment;
  /** Runs `work` once the last one of this name has ended. */
  inTurn<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
  tell(text: string): void;
  namePayer(payer: string): void;
  report(happening: Happening): void;
  signal: AbortSignal;
}

export async function performJob(shift: Shift, parcel: string): Promise<string> {
  const { repo } = shift;
  await mkdir(join(repo.home, "jobs"), { recursive: true });
  const dir = await mkdtemp(join(repo.home, "jobs", "job-"));
  try {
    const job = await unpack<Job>(repo, parcel, dir);
    const given = new Set(await filesIn(dir, "results"));
    const name = `${job.state.charter.run} ${job.step ? keyOf(job.step) : "hosts"}`;
    shift.tell(`${name}: started`);
    // An attempt that was given up on may still be saving its edits, to the same ref.
    const returned = await shift.inTurn(name, () => withWork(repo, job, () => outcomeOf(shift, job, dir)));
    shift.tell(`${name}: ${returned.results ? "done" : (returned.failure?.message ?? "stopped")}`);
    const made = [...(await filesIn(dir, "results")), ...(await filesIn(dir, "screenshots"))];
    const files = made.filter((path) => !given.has(path));
    return await pack(repo, {
      contents: returned,
      commits: [job.state.charter.base, ...(returned.work ? [returned.work] : [])],
      dir,
      files,
    });
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

/** The coordinator's copy of a task's edits is the one that counts. */
async function withWork(repo: Repo, { step, state, work }: Job, run: () => Promise<Return>): Promise<Return> {
  if (step?.kind !== "develop") return run();
  const ref = workRef(state, step.task);
  await (work ? repo.setRef(ref, work) : repo.deleteRefs(ref));
  const returned = { ...(await run()), work: await repo.resolve(ref) };
  await repo.deleteRefs(ref);
  return returned;
}

async function outcomeOf(shift: Shift, { step, state, settings }: Job, dir: string): Promise<Return> {
  const capped = new AbortController();
  const signal = AbortSignal.any([shift.signal, capped.signal]);
  const record = (...happenings: Happening[]): void => {
    for (const happening of happenings) {
      advance(state, { ...happening, at: Date.now() });
      shift.report(happening);
    }
    // The coordinator sees all the spending and stops steps first, but it may be down.
    if (step && capOn(state, step)) capped.abort();
  };
  try {
    const { config, provider: router, lanes, payerOf } = shift.equip(settings);
    const provider: Provider = {
      // Only the request knows who is asked: a manifest may seat the role elsewhere.
      async run(request) {
        shift.namePayer(await payerOf({ provider: request.provider ?? config.provider, model: request.model }));
        return router.run(request);
      },
    };
    // The coordinator has shown the quote.
    const quote = async (): Promise<void> => {};
    const context = { repo: shift.repo, config, provider, lanes, dir, state, record, signal, quote };
    return { dir, results: await (step ? perform(step, context) : checkSeats(context)) };
  } catch (error) {
    return signal.aborted ? { dir } : { dir, failure: toFailure(error, shift.worker) };
  }
}
