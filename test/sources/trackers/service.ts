// What both loopback services share: a log of requests, and ways to fail.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * `handle(request)` gives `{ status, headers, body }`. `service.before` may give a reply in its place, and
 * `service.after` may return true to drop the connection once the request has had its effect.
 */
export async function serve(handle) {
  const service = { requests: [], before: undefined, after: undefined };
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming).catch(() => undefined);
    const request = {
      method: incoming.method,
      url: new URL(incoming.url, service.url),
      headers: incoming.headers,
      body,
    };
    service.requests.push(request);
    const reply = (await service.before?.(request)) ?? (await handle(request));
    if (await service.after?.(request)) return response.destroy();
    const isText = typeof reply.body === "string";
    response.writeHead(reply.status ?? 200, {
      "content-type": isText ? "text/plain" : "application/json",
      ...reply.headers,
    });
    response.end(isText ? reply.body : JSON.stringify(reply.body));
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  service.url = `http://127.0.0.1:${server.address().port}`;
  return service;
}

/** Each tick is ten seconds of the service's own time. */
export function clock() {
  let ticks = 0;
  return () => new Date(Date.UTC(2026, 0, 1) + ++ticks * 10_000).toISOString();
}
