import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { messageOf, UsageError } from "../core/errors.ts";
import { Access } from "./access.ts";
import { Board } from "./board.ts";
import { routes } from "./routes.ts";
import { Steering, type SteeringOptions } from "./steering.ts";

/** The same each time, so that an open page finds the next launch. */
const USUAL_PORT = 4750;

export interface DashboardOptions extends SteeringOptions {
  /** The projects to show. It is asked again from time to time. */
  findRoots(): string[];
  /** 0 is any free one. By default the usual port, or any free one when that is taken. */
  port?: number;
}

export interface Dashboard {
  /** With this launch's token. */
  url: string;
  /** A link that works once. */
  ticketUrl(): string;
  close(): Promise<void>;
}

export async function startDashboard(options: DashboardOptions): Promise<Dashboard> {
  const board = new Board(options.findRoots);
  const server = await listen(options.port ?? USUAL_PORT).catch((error: unknown) => {
    if (options.port === undefined) return listen(0);
    throw new UsageError(`Port ${options.port} cannot be used: ${messageOf(error)}.`, "Choose another with --port.");
  });
  const close = (): Promise<void> => new Promise((resolve) => server.close(() => resolve()).closeAllConnections());
  try {
    const { port } = server.address() as AddressInfo;
    const access = new Access(port);
    const app = routes(board, new Steering(options), access);
    server.on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));
    const origin = `http://127.0.0.1:${port}`;
    return {
      url: `${origin}/?token=${access.token}`,
      ticketUrl: () => `${origin}/?ticket=${access.newTicket()}`,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

async function listen(port: number): Promise<Server> {
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening");
  return server;
}
