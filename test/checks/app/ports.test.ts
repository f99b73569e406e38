import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { replayStories } from "../../../src/checks/stories/replay.ts";
import { scratch } from "../../support/repo.ts";
import { app, placeWith, says, sharedNetworkPlace, story } from "./fixture.ts";

async function listen() {
  const requests = [];
  const server = createServer((request, response) => response.end(`${requests.push(request.url)} mine`));
  await once(server.listen(0), "listening");
  onTestFinished(() => server.close());
  return { server, requests, port: server.address().port };
}

async function replayIn(makePlace, words, port) {
  const place = await makePlace({ "init.sh": "node server.js &", "server.js": says(words, port) });
  const own = story("own", ["request", "/"], ["expectOutput", words]);
  return (await replayStories([own], place, { app, screenshotDir: scratch() }))[0];
}

test.each([
  ["their own networks", placeWith],
  ["one network", sharedNetworkPlace],
])("D4: two lanes with %s and one fixed port each see their own app", async (_, makePlace) => {
  vi.stubEnv("XDG_STATE_HOME", scratch());
  const { server, port } = await listen();
  await once(server.close(), "close");
  const results = await Promise.all(["left", "right"].map((words) => replayIn(makePlace, words, port)));
  expect(results.map((result) => result.problem ?? result.status)).toEqual(["passed", "passed"]);

  // The backgrounded servers are gone, so the port is free again.
  await once(server.listen(port), "listening");
});

test("someone else's server on the app's port is named, and never asked", async () => {
  vi.stubEnv("XDG_STATE_HOME", scratch());
  const { port, requests } = await listen();
  const result = await replayIn(sharedNetworkPlace, "mine", port);
  expect(result).toMatchObject({ status: "unverified", problem: expect.stringContaining("Another program holds") });
  expect(requests).toEqual([]);
});
