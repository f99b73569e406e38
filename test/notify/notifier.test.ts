import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { notifyOn } from "../../src/notify/notifier.ts";
import { Journal } from "../../src/store/journal.ts";
import { scratch, writeFiles } from "../support/repo.ts";

const QUESTION = "-u $(touch pwned) `touch pwned` \u001b]0;title\u0007<!channel>\0\nok?";
const LINE = "Task a asks: -u $(touch pwned) `touch pwned` <!channel> ok?";

/** Gives the notes that the notifier left in the journal. */
async function notify(settings, act) {
  const charter = { run: "night", source: {}, roles: {} };
  const journal = await Journal.open(scratch(), [{ type: "run.started", version: 1, charter, at: 0 }]);
  const notifier = notifyOn(journal, settings, "/shop");
  const notes = [];
  journal.listen((event) => event.type === "note" && notes.push(event.text));
  act(journal, notifier);
  await notifier.flush();
  await journal.close();
  return notes;
}

const begin = (journal) => journal.record({ type: "step.started", step: { kind: "baseline" } });
const ask = (journal) => {
  begin(journal);
  journal.record({ type: "task.parked", task: "a", question: QUESTION });
};

async function webhook(status) {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ login: request.headers.authorization, ...(await json(request)) });
    if (status) response.writeHead(status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://me:secret@127.0.0.1:${server.address().port}/token`, received };
}

test("an agent's words reach every channel as data, and the model's key reaches none", async () => {
  const home = scratch();
  const recorder = '#!/bin/sh\nfor last; do :; done; printf %s "$last" > shown\n';
  writeFiles(home, { "bin/notify-send": recorder, "bin/osascript": recorder });
  for (const name of readdirSync(join(home, "bin"))) chmodSync(join(home, "bin", name), 0o755);
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("HOME", home).stubEnv("PATH", `${home}/bin:${process.env.PATH}`).stubEnv("ANTHROPIC_API_KEY_2", "sk-2");
  const { url, received } = await webhook(204);
  const command = 'echo "$SLIPWAY_EVENT $SLIPWAY_RUN $SLIPWAY_MESSAGE$ANTHROPIC_API_KEY_2" > heard';

  expect(await notify({ desktop: true, webhook: url, command }, ask)).toEqual([]);
  expect(readdirSync(home)).toEqual(["bin", "heard", "shown"]);
  expect(readFileSync(join(home, "heard"), "utf8")).toBe(`question night ${LINE}\n`);
  expect(readFileSync(join(home, "shown"), "utf8")).toContain("$(touch pwned)");
  expect(received).toMatchObject([{ login: `Basic ${btoa("me:secret")}`, event: "question", message: LINE }]);
  expect(received[0].text).toMatch(/^Slipway, shop\/night: needs a person.*&lt;!channel&gt;/);
});

test("a channel that fails is noted, without its address", async () => {
  const { url } = await webhook(500);
  expect((await notify({ webhook: url, command: "exit 7" }, ask)).sort()).toEqual([
    "The command notification failed: it exited with 7.",
    "The webhook notification failed: it answered 500.",
  ]);
});

test("a channel that hangs does not hold up an interrupted run", async () => {
  const { url } = await webhook();
  const notes = await notify({ webhook: url, command: "sleep 600" }, (journal) =>
    journal.record({ type: "run.paused", reasons: ["It was interrupted."], next: "slipway resume", interrupted: true }),
  );
  expect(notes).toEqual([expect.stringContaining("took too long"), expect.stringContaining("took too long")]);
});

test("an error is told only once work has begun", async () => {
  const { url, received } = await webhook(200);
  await notify({ webhook: url }, (journal, notifier) => {
    notifier.fail(new Error("No such task."));
    begin(journal);
    notifier.fail(new Error("The disk is full."));
  });
  expect(received).toMatchObject([{ event: "failed", message: "The disk is full." }]);
});
