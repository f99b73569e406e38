import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { matchesDomainPatternWithPort } from "@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js";
import { messageOf } from "../../core/errors.ts";
import type { Env } from "../../store/home.ts";

/** A way out of a sandbox that has its own network: connections to `port` inside arrive at `socket` outside. */
export interface Bridge {
  port: number;
  socket: string;
}

export interface Network {
  proxyPort: number;
  bridges: Bridge[];
  /** Each is told of every host that is refused. */
  listeners: Set<(host: string) => void>;
  close(): void;
}

interface NetworkOptions {
  hosts: string[];
  ports: number[];
  user: Env;
  /** For the bridges' sockets. Without it, the proxy listens on the machine's loopback. */
  folder?: string;
}

const BRIDGED_PROXY_PORT = 23128;

/** One place's filtering proxy. It runs in this process, so nothing of it can be left behind. */
export async function openNetwork({ hosts, ports, user, folder }: NetworkOptions): Promise<Network> {
  const listeners = new Set<(host: string) => void>();
  const proxy = onDemand(() =>
    createProxy(hosts, user, (host) => {
      for (const listener of listeners) listener(host);
    }),
  );
  const servers = new Map<number, Server>([[BRIDGED_PROXY_PORT, proxy]]);
  if (folder) for (const port of ports) servers.set(port, relayTo(port));
  const connections = new Set<Socket>();
  const bridges: Bridge[] = [];
  for (const [port, server] of servers) {
    server.unref().on("connection", (socket: Socket) => {
      connections.add(socket.once("close", () => connections.delete(socket)));
    });
    const socket = folder && join(folder, String(port));
    if (socket) bridges.push({ port, socket });
    await once(server.listen(socket ? { path: socket } : { host: "127.0.0.1", port: 0 }), "listening");
  }
  return {
    proxyPort: folder ? BRIDGED_PROXY_PORT : (proxy.address() as AddressInfo).port,
    bridges,
    listeners,
    close() {
      for (const server of servers.values()) server.close();
      for (const socket of connections) socket.destroy();
    },
  };
}

/** Most commands make no request, and the proxy's code is slow to load. */
function onDemand(create: () => Promise<Server>): Server {
  let server: Promise<Server> | undefined;
  return createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    socket.on("error", () => {});
    server ??= create();
    server.then(
      (created) => socket.destroyed || created.emit("connection", socket),
      (error) => socket.end(`HTTP/1.1 502 Bad Gateway\r\n\r\nSlipway's proxy cannot start: ${messageOf(error)}`),
    );
  });
}

/** The library's own manager is one for each process, with one list of hosts, so its parts are used directly. */
async function createProxy(hosts: string[], user: Env, refused: (host: string) => void): Promise<Server> {
  const [{ createHttpProxyServer }, { canonicalizeHost, isValidHost, resolveParentProxy }, addresses] =
    await Promise.all([
      import("@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js"),
      import("@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js"),
      import("@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js"),
    ]);
  const http = user.HTTP_PROXY ?? user.http_proxy ?? "";
  return createHttpProxyServer({
    filter(port, host) {
      if (!isValidHost(host)) return false;
      const name = canonicalizeHost(host) ?? host;
      const allowed = hosts.some((pattern) => matchesDomainPatternWithPort(name, port, pattern));
      if (!allowed) refused(name);
      return allowed;
    },
    lookupFor: addresses.createResolvedAddressGuard({ allowedDomains: hosts }).lookupFor,
    parentProxy: resolveParentProxy({
      http,
      https: user.HTTPS_PROXY ?? user.https_proxy ?? http,
      noProxy: user.NO_PROXY ?? user.no_proxy ?? "",
    }),
  });
}

function relayTo(port: number): Server {
  return createServer({ allowHalfOpen: true }, (client) => {
    pipeline(client, connect({ host: "localhost", port, allowHalfOpen: true }), client, () => {});
  });
}

export function proxyEnv(port: number): Record<string, string> {
  const proxy = `http://127.0.0.1:${port}`;
  const direct = "localhost,127.0.0.1,::1,0.0.0.0";
  const upper = { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: direct };
  const lower = { http_proxy: proxy, https_proxy: proxy, no_proxy: direct };
  return { ...upper, ...lower, YARN_HTTP_PROXY: proxy, YARN_HTTPS_PROXY: proxy, NODE_USE_ENV_PROXY: "1" };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
