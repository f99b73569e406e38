import { hostname } from "node:os";
import { messageOf } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import type { Config } from "../store/config/types.ts";
import { packageRoot } from "../store/home.ts";
import { manifestIn } from "../store/optional.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { pruneLanes, recoverLanes } from "../workspace/lanes/upkeep.ts";
import { connect, type Temporal } from "./connection.ts";
import { type Equipment, openEquipment } from "./equipment.ts";
import { performJob } from "./perform-job.ts";
import { checksQueue, DEFAULT_QUEUE, type Report, type Ticket, toFailure } from "./protocol.ts";
import { Remote } from "./remote.ts";
import { Reporter } from "./reporter.ts";
import { loadSdk } from "./sdk.ts";
import { type SharedSettings, sharedSettings, workerConfig } from "./settings.ts";

/** A worker learns that its step is cancelled from the answer to a heartbeat. */
const HEARTBEAT_MS = 1000;
/** Tells the remote what this clone has, so that a fetch brings only what is new. */
const LAST_JOB = "refs/slipway/fleet/last-job";

export interface WorkerOptions {
  /** A clone of the project. */
  repo: Repo;
  /** The worker's own. */
  config: Config;
  address: string;
  remote: string;
  taskQueue?: string;
  name?: string;
  /** Agents at work at once. One check can run beside them. */
  lanes: number;
  /** A file of keys. Agents cannot read it. */
  envFile?: string;
  tell(text: string): void;
  /** Hands back the steps in hand, with their edits, and ends. */
  signal: AbortSignal;
}

export async function runWorker(options: WorkerOptions): Promise<void> {
  const remote = await Remote.open(options.repo, options.remote);
  const temporal = await connect(options.address);
  try {
    await new FleetWorker(options, remote, temporal).run();
  } finally {
    await temporal.connection.close();
  }
}

class FleetWorker {
  readonly #options: WorkerOptions;
  readonly #remote: Remote;
  readonly #temporal: Temporal;
  readonly #name: string;
  readonly #version = manifestIn(packageRoot).version;
  readonly #equipment = new Map<string, Equipment>();
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(options: WorkerOptions, remote: Remote, temporal: Temporal) {
    this.#options = options;
    this.#remote = remote;
    this.#temporal = temporal;
    this.#name = options.name ?? `${hostname()}-${process.pid}`;
  }

  async run(): Promise<void> {
    const { repo, config, lanes, taskQueue = DEFAULT_QUEUE, signal, tell } = this.#options;
    const failed = new AbortController();
    const stop = AbortSignal.any([signal, failed.signal]);
    const stopped = new Promise((resolve) => (stop.aborted ? resolve(0) : stop.addEventListener("abort", resolve)));
    try {
      // A worker with no sandbox or no key would hold up every run that it took a step of.
      const own = this.#equip(sharedSettings(config));
      const [payer] = await Promise.all([own.payerOf(config), own.lanes(), recoverLanes(repo, tell)]);
      await pruneLanes(repo, tell);
      const polling = [this.#poll(taskQueue, lanes, stopped), this.#poll(checksQueue(taskQueue), 1, stopped)];
      tell(`Worker ${this.#name} is ready, on the task queue ${taskQueue}. Paid by: ${payer}.`);
      await Promise.all(polling.map((poll) => poll.catch((error) => failed.abort(error))));
      failed.signal.throwIfAborted();
    } finally {
      await Promise.all([...this.#equipment.values()].map((each) => each.close()));
    }
  }

  async #poll(taskQueue: string, slots: number, until: Promise<unknown>): Promise<void> {
    const { connection, namespace } = this.#temporal;
    const worker = await loadSdk().Worker.create({
      ...{ connection, namespace, taskQueue, identity: this.#name },
      activities: { perform: (ticket: Ticket) => this.#take(ticket) },
      maxConcurrentActivityTaskExecutions: slots,
      // With one poll open for each worker, steps spread over the workers.
      maxConcurrentActivityTaskPolls: 1,
      maxHeartbeatThrottleInterval: HEARTBEAT_MS,
    });
    await worker.runUntil(until);
  }

  /** Each attempt pushes to a ref of its own, and Temporal takes the answer of the current one only. */
  async #take(ticket: Ticket): Promise<Ticket> {
    const { repo, config, tell } = this.#options;
    const activity = loadSdk().Context.current();
    const [worker, { attempt }] = [this.#name, activity.info];
    const workflow = this.#temporal.client.workflow.getHandle(ticket.job);
    const from: Omit<Report, "happenings"> = { worker, attempt, sandbox: config.sandbox.enabled };
    const send = (happenings: Happening[]) => workflow.signal("report", { ...from, happenings } satisfies Report);
    const reporter = new Reporter(send);
    const heartbeat = setInterval(() => activity.heartbeat(), HEARTBEAT_MS);
    try {
      if (ticket.version !== this.#version)
        throw new Error(`It has Slipway ${this.#version}, and the coordinator has ${ticket.version}.`);
      await Promise.all([send([]), this.#remote.fetch(ticket)]);
      await repo.setRef(LAST_JOB, ticket.commit);
      const commit = await performJob(
        {
          ...{ worker, repo, tell },
          equip: (settings) => this.#equip(settings),
          inTurn: (name, work) => this.#inTurn(name, work),
          namePayer: (payer) => Object.assign(from, { payer }),
          report: (happening) => reporter.add(happening),
          signal: AbortSignal.any([activity.cancellationSignal, reporter.signal]),
        },
        ticket.commit,
      );
      const ref = `refs/${ticket.job}/return-${attempt}`;
      await reporter.finish();
      await this.#remote.push(commit, ref);
      return { ...ticket, ref, commit };
    } catch (error) {
      tell(`${ticket.job} goes back to Temporal: ${messageOf(error)}`);
      throw new Error(toFailure(error, worker).message);
    } finally {
      clearInterval(heartbeat);
    }
  }

  #equip(settings: SharedSettings): Equipment {
    const { repo, config: own, envFile, tell } = this.#options;
    const config = workerConfig(repo.root, own, settings);
    const key = JSON.stringify(config);
    const equipment = this.#equipment.get(key) ?? openEquipment(repo, config, { envFile, onNote: tell });
    this.#equipment.set(key, equipment);
    return equipment;
  }

  #inTurn<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.#turns.get(name) ?? Promise.resolve()).then(work, work);
    this.#turns.set(name, turn);
    return turn.finally(() => this.#turns.get(name) === turn && this.#turns.delete(name));
  }
}
