import { setTimeout as sleep } from "node:timers/promises";
import { appAddress } from "../../stories/steps.ts";
import type { Greeting } from "../protocol.ts";
import { type Census, listeningSockets, takeCensus } from "./census.ts";
import { Job, kill } from "./job.ts";

interface Server {
  port: number;
  servesPages: boolean;
}

const POLL_MS = 40;
const LOG_LENGTH = 6000;
/** A start script may open its ports one after another. The first start waits until none has opened for this long. */
const QUIET_MS = 700;
/** How long a page step waits for a front end that starts after its API. */
const FRONT_END_MS = 8000;
/** How long an app that seems to have ended is given, in case it left a daemon. */
const DAEMON_MS = 1500;

/** The project's app: one start command, and whatever servers it opens. */
export class App {
  readonly #greeting: Greeting;
  readonly #env: NodeJS.ProcessEnv;
  /** The sandbox's own proxies. */
  readonly #sandboxPorts: number[] | undefined;
  #job?: Job;
  #isRunning = false;
  #servers: Server[] = [];
  /** The most servers that each start command has opened, so that a restart knows when it is complete. */
  readonly #expected = new Map<string, number>();
  #command = "";
  #frontEndSearch?: Promise<void>;

  constructor(greeting: Greeting, env: NodeJS.ProcessEnv) {
    this.#greeting = greeting;
    this.#env = { ...env, BROWSER: "none", PYTHONUNBUFFERED: "1", PORT: `${greeting.app.port ?? greeting.port}` };
    this.#sandboxPorts = greeting.ownNetwork ? [...listeningSockets().values()] : undefined;
  }

  get log(): string {
    return this.#job?.output.slice(-LOG_LENGTH) ?? "";
  }

  get hasCrashed(): boolean {
    if (!this.#isRunning) return false;
    const { ports } = this.#census();
    return this.#servers.some(({ port }) => !ports.includes(port));
  }

  async start(command: string): Promise<{ ports: number[]; problem?: string }> {
    await this.stop();
    const job = new Job(command, this.#env);
    [this.#job, this.#command, this.#isRunning] = [job, command, true];
    const { port: configured, readyPath, readySeconds } = this.#greeting.app;
    const expected = this.#expected.get(command) ?? Number.POSITIVE_INFINITY;
    const began = performance.now();
    let [lastOpened, lastAlive] = [began, began];
    while (this.#isRunning) {
      const { pids, ports } = this.#census();
      if (await this.#probe(ports)) lastOpened = performance.now();
      const now = performance.now();
      const isLate = now - began > readySeconds * 1000;
      const quietMs = expected > this.#servers.length && Number.isFinite(expected) ? FRONT_END_MS : QUIET_MS;
      const isComplete = this.#servers.length >= expected || now - lastOpened > quietMs || isLate;
      if (isComplete && this.#servers.some(({ port }) => port === (configured ?? port))) {
        this.#expected.set(command, this.#servers.length);
        return { ports };
      }
      // One process is the job's watcher.
      if (job.exitCode === undefined || pids.length > 1 || ports.length > 0) lastAlive = now;
      else if (job.exitCode !== 0 || now - lastAlive > DAEMON_MS) {
        return { ports, problem: `ended with exit code ${job.exitCode}, and left no server` };
      }
      if (isLate) {
        const where = `${readyPath}${configured ? ` on port ${configured}` : ""}`;
        const seen = ports.length > 0 ? `gave no good answer to ${where}` : "opened no port";
        return { ports, problem: `${seen} within ${readySeconds} s (app.readySeconds)` };
      }
      await sleep(POLL_MS);
    }
    return { ports: [], problem: "was stopped" };
  }

  async stop(): Promise<void> {
    if (!this.#isRunning) return;
    this.#isRunning = false;
    this.#servers = [];
    // The census comes first, as it finds children through their living parents.
    for (let { pids } = this.#census(), tries = 0; pids.length > 0 && tries < 500; tries++) {
      pids.forEach(kill);
      await sleep(10);
      pids = this.#census().pids;
    }
    this.#job?.stop();
  }

  /** The full address of a path. With several servers, pages come from the front end and requests go to the API. */
  async url(address: string, use: "page" | "request"): Promise<string> {
    const wanted = appAddress(address);
    if (!wanted) throw new Error("that address leaves the app");
    if (!this.#isRunning) throw new Error("the app is not running");
    const pages = () => this.#servers.filter((server) => server.servesPages);
    if (use === "page" && pages().length === 0) {
      this.#frontEndSearch ??= this.#awaitFrontEnd();
      await this.#frontEndSearch;
    }
    const fitting = use === "page" ? pages() : this.#servers.filter((server) => !server.servesPages);
    const open = this.#servers.map(({ port }) => port);
    const assigned =
      use === "request" || fitting.length === 0 || fitting.some(({ port }) => port === this.#greeting.port);
    const choices = [
      wanted.port,
      this.#greeting.app.port,
      assigned ? this.#greeting.port : undefined,
      fitting[0]?.port,
    ];
    return `http://localhost:${choices.find((port) => port && open.includes(port)) ?? open[0]}${wanted.path}`;
  }

  async #awaitFrontEnd(): Promise<void> {
    const deadline = performance.now() + FRONT_END_MS;
    // With only a server and the watcher left, nothing else is coming.
    while (!this.#servers.some((server) => server.servesPages) && performance.now() < deadline) {
      const { pids, ports } = this.#census();
      await this.#probe(ports);
      if (pids.length <= 2) break;
      await sleep(POLL_MS);
    }
    this.#expected.set(this.#command, this.#servers.length);
  }

  #census(): Census {
    return takeCensus(this.#job?.pid ?? Number.NaN, this.#sandboxPorts);
  }

  /** Asks each new port for the ready path. True when one has begun to answer. */
  async #probe(ports: number[]): Promise<boolean> {
    const fresh = ports.filter((port) => !this.#servers.some((server) => server.port === port));
    const answers = await Promise.all(fresh.map((port) => probe(port, this.#greeting.app.readyPath)));
    const found = answers.filter((server) => server !== undefined);
    this.#servers.push(...found);
    return found.length > 0;
  }
}

async function probe(port: number, path: string): Promise<Server | undefined> {
  try {
    const url = `http://localhost:${port}${appAddress(path)?.path ?? "/"}`;
    const options = { redirect: "manual", headers: { accept: "text/html,*/*", connection: "close" } } as const;
    const { status, headers, body } = await fetch(url, { ...options, signal: AbortSignal.timeout(10_000) });
    await body?.cancel();
    // 426 is a socket for hot reloading, and 5xx an app that is not ready.
    if (status === 426 || status >= 500) return undefined;
    const isHtml = headers.get("content-type")?.includes("html") ?? false;
    return { port, servesPages: status < 400 && (isHtml || status >= 300) };
  } catch {
    return undefined;
  }
}
