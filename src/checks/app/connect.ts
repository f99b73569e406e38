import { randomBytes } from "node:crypto";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { createBirpc } from "birpc";
import type { AppConfig } from "../../store/config/types.ts";
import type { Place } from "../../workspace/types.ts";
import { signedChannel } from "./channel.ts";
import { programCommand } from "./program.ts";
import type { Greeting, HostApi } from "./protocol.ts";

export interface Connection {
  host: HostApi;
  isOpen(): boolean;
  close(): Promise<void>;
}

/** The host bounds each step itself. This is for a host that hangs. */
const CALL_SECONDS = 900;

/** Starts the host program in the place's sandbox. */
export async function connect(place: Place, options: { app: AppConfig; browser: boolean }): Promise<Connection> {
  // NODE_OPTIONS could load the project's code into the host, so it is set aside for the app.
  const command = `SLIPWAY_NODE_OPTIONS="$NODE_OPTIONS" NODE_OPTIONS= exec ${programCommand("./host/main.js")}`;
  const resident = await place.start(command, { browser: options.browser });
  let stderr = "";
  resident.stderr.on("data", (chunk) => {
    stderr = (stderr + chunk).slice(-2000);
  });
  // A broken pipe means that the host has ended, which is reported below.
  resident.stdin.on("error", () => {});

  const { port, tmp, ownNetwork } = place;
  const greeting: Greeting = { key: randomBytes(32).toString("hex"), app: options.app, port, tmp, ownNetwork };
  resident.stdin.write(`${JSON.stringify(greeting)}\n`);
  const channel = signedChannel(createInterface({ input: resident.stdout }), resident.stdin, greeting.key);
  const host = createBirpc<HostApi>({}, { ...channel, timeout: (options.app.readySeconds + CALL_SECONDS) * 1000 });
  const ended = resident.exited.then(() => {
    host.$close(new Error(`The program that drives the app ended early. ${stderr}`.trim()));
  });

  return {
    host,
    isOpen: () => !host.$closed,
    async close() {
      // At the end of its input the host stops the app and the browser, and removes its files.
      resident.stdin.end();
      await Promise.race([ended, sleep(10_000, undefined, { ref: false })]);
      await resident.stop();
    },
  };
}
