import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { page } from "./page.js";

const style = readFileSync(new URL("../public/style.css", import.meta.url));

export function createApp(books, features) {
  const routes = new Map(features.flatMap((feature) => Object.entries(feature.routes ?? {})));
  return createServer(async (request, response) => {
    const [path, query] = request.url.split("?");
    const send = (status, type, body) =>
      response.writeHead(status, { "content-type": `${type}; charset=utf-8` }).end(body);
    if (path === "/") return send(200, "text/html", page(books, features, new URLSearchParams(query)));
    if (path === "/style.css") return send(200, "text/css", style);
    if (request.method !== "POST" || !routes.has(path)) return send(404, "text/plain", "Not found");
    const problem = routes.get(path)(books, new URLSearchParams(await text(request)));
    if (problem) return send(400, "text/plain", problem);
    response.writeHead(303, { location: "/" }).end();
  });
}
