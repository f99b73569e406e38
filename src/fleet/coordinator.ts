// The executor's other `perform`: it has a worker do the step.
import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { HandedBack, messageOf, UsageError } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import { heardOf } from "../core/jobs.ts";
import { keyOf, roleOf, type Step } from "../core/steps.ts";
import { slug } from "../core/text.ts";
import type { RunContext, StepContext } from "../steps/context.ts";
import { checkSeats, runnersElsewhere } from "../steps/seats.ts";
import { packageRoot } from "../store/home.ts";
import { manifestIn } from "../store/optional.ts";
import { refsOf } from "../workspace/git/ref-names.ts";
import { connect, type Temporal } from "./connection.ts";
import { type Following, follow, outOfTouch } from "./follow.ts";
import { packJob, unpackReturn } from "./job.ts";
import { type Assignment, checksQueue, DEFAULT_QUEUE, fromFailure, type Report, type Return } from "./protocol.ts";
import { Remote } from "./remote.ts";
import { loadSdk } from "./sdk.ts";
import { workflowCode } from "./workflow-code.ts";

const FOR_WORKERS = new Set<Step["kind"]>(["develop", "check", "accept", "review"]);
const SILENCE_SECONDS = 30;
const SWEEP_EVERY = 50;

export class Fleet {
  readonly #run: RunContext;
  readonly #temporal: Temporal;
  readonly #remote: Remote;
  readonly #version = manifestIn(packageRoot).version;
  readonly #payers = new Set<string>();
  readonly #closing = new AbortController();
  #hosting: Promise<unknown> | undefined;
  #sent = 0;

  private constructor(run: RunContext, temporal: Temporal, remote: Remote) {
    this.#run = run;
    this.#temporal = temporal;
    this.#remote = remote;
  }

  static async open(run: RunContext, address: string): Promise<Fleet> {
    const { remote, taskQueue = DEFAULT_QUEUE } = run.state.choices;
    if (!remote) throw new UsageError("--temporal needs --remote: the git remote through which commits travel.");
    const reached = await Remote.open(run.repo, remote);
    await reached.tryLfs(run.state.charter.base);
    const fleet = new Fleet(run, await connect(address), reached);
    await fleet.#hostWorkflows().catch((error) => fleet.#temporal.connection.close().then(() => Promise.reject(error)));
    const text = `Development, checks and review wait for a worker: slipway worker --temporal ${address}`;
    run.record({ type: "note", text: taskQueue === DEFAULT_QUEUE ? text : `${text} --task-queue ${taskQueue}` });
    return fleet;
  }

  takes(step: Step): boolean {
    return FOR_WORKERS.has(step.kind);
  }

  /** Workers have hosts and keys of their own, so one of them is asked. */
  async checkSeats(signal: AbortSignal): Promise<Happening[]> {
    if (runnersElsewhere(this.#run).length === 0) return checkSeats(this.#run);
    this.#run.record({ type: "note", text: "Waiting for a worker, to see that it has the manifest's hosts." });
    let worker = "";
    const onReport = (report: Report): void => {
      worker = report.worker;
    };
    try {
      const workflowId = await this.#send(undefined, signal);
      const { results = [], failure, lost } = await this.#await(undefined, { workflowId, signal, onReport });
      if (lost) throw new UsageError(`No worker could check its hosts: ${lost}`);
      if (failure) throw fromFailure(failure);
      return results.map((each) =>
        each.type === "run.held" ? { ...each, reason: `On worker ${worker}: ${each.reason}` } : each,
      );
    } catch (error) {
      if (signal.aborted) return [];
      throw error;
    }
  }

  async perform(step: Step, { signal, quote }: StepContext): Promise<Happening[]> {
    const { state, record } = this.#run;
    const key = keyOf(step);
    if (roleOf(step)) await quote();
    const earlier = state.jobs.get(key);
    const workflowId = earlier && isDeepStrictEqual(earlier.step, step) ? earlier.id : await this.#send(step, signal);
    const onReport = (report: Report, place: number): void => this.#hear(key, report, place);
    const { results, failure, lost } = await this.#await(step, { workflowId, signal, onReport });
    if (results) return results;
    record({ type: "job.dropped", key });
    if (lost) throw new UsageError(`No worker could finish ${key}: ${lost}`);
    throw failure ? fromFailure(failure) : new HandedBack();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([this.#hosting, this.#sweep()]);
    await this.#temporal.connection.close();
  }

  /** Workers run only activities, so one that dies holds up no workflow. Temporal retries them while this is down. */
  async #hostWorkflows(): Promise<void> {
    const { connection, namespace } = this.#temporal;
    const host = await loadSdk().Worker.create({
      ...{ connection, namespace, taskQueue: this.#workflowQueue },
      workflowBundle: { code: await workflowCode() },
      // How long the workflows of a killed coordinator wait for it, before the next may have them.
      stickyQueueScheduleToStartTimeout: 2000,
    });
    const closed = new Promise((resolve) => this.#closing.signal.addEventListener("abort", resolve));
    this.#hosting = host
      .runUntil(closed)
      .catch((error) => this.#run.record({ type: "run.held", reason: messageOf(outOfTouch(error)) }));
  }

  get #workflowQueue(): string {
    const { charter, startedAt } = this.#run.state;
    return `slipway/${charter.run}/${startedAt}`;
  }

  async #await(step: Step | undefined, following: Following): Promise<Partial<Return> & { lost?: string }> {
    const { ticket, lost } = await follow(this.#temporal, following);
    if (!ticket) return { lost };
    await this.#remote.fetch(ticket);
    return unpackReturn(this.#run, step, ticket.commit);
  }

  async #send(step: Step | undefined, signal: AbortSignal): Promise<string> {
    const { state, record } = this.#run;
    const { taskQueue = DEFAULT_QUEUE, workerTimeoutSeconds = SILENCE_SECONDS } = state.choices;
    const key = step ? keyOf(step) : "hosts";
    const job = `${this.#prefix.replace(/^refs\//, "")}/${slug(key)}-${randomBytes(6).toString("hex")}`;
    const commit = await packJob(this.#run, step);
    const assignment: Assignment = {
      ticket: { job, ref: `refs/${job}/job`, commit, version: this.#version },
      taskQueue: !step || step.kind === "check" ? checksQueue(taskQueue) : taskQueue,
      silenceSeconds: workerTimeoutSeconds,
    };
    // Recorded first: after a kill, a job that never started is sent again, and none runs unknown to the journal.
    if (step) record({ type: "job.sent", key, id: job });
    await this.#remote.push(commit, assignment.ticket.ref);
    signal.throwIfAborted();
    await this.#temporal.client.workflow
      .start("slipwayStep", { workflowId: job, taskQueue: this.#workflowQueue, args: [assignment] })
      .catch((error) => Promise.reject(outOfTouch(error)));
    if (++this.#sent % SWEEP_EVERY === 0) await this.#sweep();
    return job;
  }

  #hear(key: string, report: Report, place: number): void {
    const { state, record } = this.#run;
    const { worker, payer } = report;
    const heard = heardOf(state, key, report, place);
    if (heard.length === 0) return;
    record(...heard);
    const text = `On worker ${worker}, paid by: ${payer}.`;
    if (payer && !this.#payers.has(text)) record({ type: "note", text });
    this.#payers.add(text);
  }

  /** Another clone may have a run of the same name. */
  get #prefix(): string {
    const { charter, startedAt } = this.#run.state;
    return `${refsOf(charter.run)}/fleet/${startedAt}`;
  }

  /** Takes the parcels of finished jobs off the remote. */
  async #sweep(): Promise<void> {
    const { state, record } = this.#run;
    try {
      const refs = await this.#remote.list(this.#prefix);
      const open = new Set([...state.jobs.values()].map(({ id }) => `refs/${id}`));
      await this.#remote.delete(refs.filter((ref) => !open.has(ref.slice(0, ref.lastIndexOf("/")))));
    } catch (error) {
      record({ type: "note", text: `Refs under ${this.#prefix} were left on the remote. ${messageOf(error)}` });
    }
  }
}
