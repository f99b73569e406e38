// Starts a place's app in its sandbox, and opens its ports on this machine's loopback.
import { once } from "node:events";
import { type ClientHttp2Session, connect } from "node:http2";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { Duplex, pipeline } from "node:stream";
import { json } from "node:stream/consumers";
import { UsageError } from "../../../core/errors.ts";
import type { AppConfig } from "../../../store/config/types.ts";
import type { Place } from "../../../workspace/types.ts";
import { programCommand } from "../program.ts";
import type { Greeting } from "../protocol.ts";
import { SESSION_OPTIONS, START_PATH, startedSchema } from "./protocol.ts";

/** A front end, an API and a few sockets for reloading. */
const MAX_PORTS = 8;

export interface Serving {
  url: string;
  /** Each of the app's ports, and where it is on this machine. They differ when another program has the number. */
  ports: Array<{ app: number; local: number }>;
  ended: Promise<void>;
}

interface ServeOptions {
  command: string;
  app: AppConfig;
  port: number;
  onLog(line: string): void;
}

/** It all ends when the place's lane is released. */
export async function serveApp(place: Place, { command, app, port, onLog }: ServeOptions): Promise<Serving> {
  const inside = programCommand("./preview/inside.js");
  // Standard output carries the connections, so the app's output comes round through a named pipe.
  const log = '"$TMPDIR/try.log"';
  const resident = await place.start(`rm -f ${log}; mkfifo ${log}; cat ${log} >&2 & exec ${inside}`);
  createInterface({ input: resident.stderr }).on("line", onLog);
  const pipe = Duplex.from({ readable: resident.stdout, writable: resident.stdin });
  // Its errors reach each stream, and `ended` tells of its end.
  const session = connect("http://app", { ...SESSION_OPTIONS, createConnection: () => pipe }).on("error", () => {});

  const greeting: Omit<Greeting, "key"> = { app, port, tmp: place.tmp, ownNetwork: place.ownNetwork };
  const request = session.request({ ":method": "POST", ":path": START_PATH });
  request.end(JSON.stringify({ ...greeting, command: `exec >${log} 2>&1\n${command}` }));
  const answer = json(request).catch(() => undefined);
  const started = startedSchema.safeParse(await Promise.race([answer, resident.exited])).data;
  if (!started || "problem" in started) {
    const hint = "Look round with `slipway try --shell`, or set app.start in .slipway/config.toml.";
    throw new UsageError(`The app did not start: \`${command}\` ${started?.problem ?? "was stopped"}.`, hint);
  }

  const ports: Serving["ports"] = [];
  for (const inner of started.ports.slice(0, MAX_PORTS)) {
    const server = place.ownNetwork ? await forward(session, inner) : undefined;
    void resident.exited.then(() => server?.close());
    ports.push({ app: inner, local: server ? (server.address() as AddressInfo).port : inner });
  }
  const page = ports.find(({ app: inner }) => inner === started.page)?.local;
  return { url: `http://localhost:${page}/`, ports, ended: resident.exited };
}

/** Under the same number where that is free, since the app's pages may name it. */
async function forward(session: ClientHttp2Session, port: number): Promise<Server> {
  const server = createServer({ allowHalfOpen: true }, (client: Socket) => {
    if (session.destroyed || session.closed) return void client.destroy();
    const stream = session.request({ ":method": "CONNECT", ":authority": `localhost:${port}` });
    pipeline(client.unref(), stream, client, () => {});
  });
  const listen = (at: number): Promise<unknown> => once(server.listen(at, "127.0.0.1"), "listening");
  await listen(port).catch(() => listen(0));
  return server;
}
