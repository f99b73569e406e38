import type { AppConfig } from "../../store/config/types.ts";
import type { Lock } from "../../store/lock.ts";
import type { Place } from "../../workspace/types.ts";
import { folderTree } from "../tree.ts";
import { type Connection, connect } from "./connect.ts";
import { detectApp } from "./detect.ts";
import { takePortTurn } from "./port-turn.ts";
import type { HostApi, Trouble } from "./protocol.ts";

interface StageOptions {
  app: AppConfig;
  browser: boolean;
  signal?: AbortSignal;
}

/** From here up, the system hands out ports to whoever asks for any. */
const FIRST_EPHEMERAL_PORT = 32768;
const PORT_TAKEN = /EADDRINUSE|address already in use|port (\d+ )?is already in use/i;
const NO_START =
  "No way to start the app was found. Add an init.sh or a dev script, or set app.start in .slipway/config.toml.";

/** A place's app and browser, as the engine sees them. Nothing starts until it is asked for. */
export class Stage {
  readonly #place: Place;
  readonly #options: StageOptions;
  readonly #closing = new AbortController();
  readonly #onAbort = () => void this.close();
  #connection?: Promise<Connection>;
  #turn?: Lock;
  /** The start command that was seen to need no fixed port. */
  #portable?: string;
  /** Empty while the app is stopped. */
  ports: number[] = [];

  constructor(place: Place, options: StageOptions) {
    this.#place = place;
    this.#options = options;
    options.signal?.addEventListener("abort", this.#onAbort);
  }

  /** True while other lanes may be waiting for this app to stop. */
  get holdsTurn(): boolean {
    return this.#turn !== undefined;
  }

  async host(): Promise<HostApi> {
    const earlier = await this.#connection?.catch(() => undefined);
    if (earlier?.isOpen()) return earlier.host;
    await earlier?.close();
    this.ports = [];
    this.#options.signal?.throwIfAborted();
    this.#closing.signal.throwIfAborted();
    this.#connection = connect(this.#place, this.#options);
    return (await this.#connection).host;
  }

  /** Starts or restarts the app. */
  async startApp(): Promise<Trouble | undefined> {
    const { dir, port, ownNetwork } = this.#place;
    const command = this.#options.app.start ?? (await detectApp(await folderTree(dir))).start;
    if (!command) return { status: "unverified", problem: NO_START };
    const host = await this.host();
    if (!ownNetwork && command !== this.#portable) this.#turn ??= await takePortTurn(this.#closing.signal);

    const { ports, problem } = await host.startApp(command);
    const log = await host.appLog();
    // Even an app that answers cannot be trusted then: its pages may be talking to someone else's server.
    const isCrowded = !ownNetwork && PORT_TAKEN.test(log);
    if (problem || isCrowded) {
      await this.stopApp();
      const cause = isCrowded
        ? "Another program holds a port that the app needs. Stop it, or make the app listen on PORT."
        : `The app did not start: \`${command}\` ${problem}.`;
      const ending = log.trim() ? `The end of its log:\n${log.trim().slice(-2000)}` : "It printed nothing.";
      return { status: isCrowded ? "unverified" : "failed", problem: `${cause} ${ending}` };
    }
    this.ports = ports;
    if (ports.includes(port) && ports.every((open) => open === port || open >= FIRST_EPHEMERAL_PORT)) {
      this.#portable = command;
      this.#giveUpTurn();
    }
    return undefined;
  }

  async stopApp(): Promise<void> {
    this.ports = [];
    const connection = await this.#connection?.catch(() => undefined);
    if (connection?.isOpen()) await connection.host.stopApp();
    this.#giveUpTurn();
  }

  async close(): Promise<void> {
    this.#options.signal?.removeEventListener("abort", this.#onAbort);
    this.#closing.abort();
    await (await this.#connection?.catch(() => undefined))?.close();
    this.#giveUpTurn();
  }

  #giveUpTurn(): void {
    this.#turn?.release();
    this.#turn = undefined;
  }
}
