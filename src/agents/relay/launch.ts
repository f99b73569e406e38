// Starts an agent inside the lane's sandbox, with the relay as its only way out.
import { once } from "node:events";
import { mkdir, mkdtemp, open, rm, writeFile } from "node:fs/promises";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { proxyEnv } from "../../workspace/sandbox/network.ts";
import { quote } from "../../workspace/sandbox/scripts.ts";
import type { Confinement } from "../../workspace/types.ts";
import type { Launch, Program } from "./driver.ts";

/** On the sandbox's own loopback, beside its proxy's. */
const BRIDGED_PORT = 23129;

const ENTER = `#!/bin/bash -p
printf -v words '%q ' "$SLIPWAY_AGENT" "$@"
cd / && exec "$SLIPWAY_SHELL" "exec bash --norc $words"
`;

/** It runs outside the sandbox, so `folder` must be one that no lane can write. */
export async function installEntry(folder: string): Promise<string> {
  const file = join(folder, "enter");
  await mkdir(folder, { recursive: true });
  await writeFileAtomic(file, ENTER, { mode: 0o755, fsync: false });
  return file;
}

export interface Door {
  /** Where the agent finds the server. */
  port: number;
  /** Gives the variables with which the entry starts this program. */
  prepare(program: Program, where: Pick<Launch, "home" | "cwd">): Promise<Launch["env"]>;
  close(): Promise<void>;
}

const BRIDGE = `(socat -t 60 TCP4-LISTEN:${BRIDGED_PORT},bind=127.0.0.1,fork,reuseaddr UNIX-CONNECT:relay &) </dev/null &>/dev/null
for ((try = 0; try < 1000; try++)); do (: </dev/tcp/127.0.0.1/${BRIDGED_PORT}) 2>/dev/null && break; sleep 0.01; done`;

/** The agent's files are written from inside, where a link that an earlier command left can lead nowhere new. */
function script({ command, env, files }: Program, cwd: string): string {
  return [
    ...Object.entries(env).map(([name, value]) => `export ${quote(`${name}=${value}`)}`),
    `mkdir -p ${quote(cwd, ...Object.keys(files).map(dirname))} && cd ${quote(cwd)} || exit`,
    ...Object.entries(files).map(([path, text]) => `printf %s ${quote(text)} >${quote(path)}`),
    `exec ${quote(...command)} "$@"`,
  ].join("\n");
}

export async function openDoor(server: Server, { tmp, shell, ownNetwork }: Confinement): Promise<Door> {
  const folder = await mkdtemp(join(tmp, "relay-"));
  const handle = await open(folder);
  // A socket's path has at most 107 bytes, and a lane's may be longer.
  const address = ownNetwork ? { path: `/proc/self/fd/${handle.fd}/relay` } : { host: "127.0.0.1", port: 0 };
  await once(server.listen(address), "listening");
  const port = ownNetwork ? BRIDGED_PORT : (server.address() as AddressInfo).port;
  return {
    port,
    async prepare(program, { home, cwd }) {
      // The relay is no proxy, so updates, downloads and telemetry fail at once.
      const env = { HOME: home, ...proxyEnv(port), ...program.env };
      const file = join(folder, "start.sh");
      const bridge = ownNetwork ? `cd ${quote(folder)}\n${BRIDGE}\n` : "";
      await writeFile(file, bridge + script({ ...program, env }, cwd), { flag: "wx", mode: 0o600 });
      return { SLIPWAY_SHELL: shell, SLIPWAY_AGENT: file };
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      await handle.close();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
