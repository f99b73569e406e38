import { createHmac } from "node:crypto";
import { appendFileSync, readFileSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { lines, simulatedRun, writeRun } from "../../bench/simulated-run.ts";
import { startDashboard } from "../../src/dashboard/server.ts";
import { Orchestrator } from "../../src/index.ts";
import { findProjects } from "../../src/store/scan.ts";
import "../support/page.ts";
import { makeRepo, scratch, writeFiles } from "../support/repo.ts";

async function served({
  events = simulatedRun("r", 3, 1),
  root = makeRepo(),
  port = 0,
  findRoots = () => [root],
} = {}) {
  const dir = writeRun(root, "r", events);
  const orchestratorFor = async (root) => new Orchestrator({ root });
  const dashboard = await startDashboard({ port, findRoots, resumeFlags: [], orchestratorFor });
  onTestFinished(dashboard.close);
  const url = new URL(dashboard.url);
  const token = url.searchParams.get("token");
  /** Not `fetch`, which would tidy the path and set its own Host. */
  const ask = (path, { body, bearer = token, ...headers } = {}) =>
    new Promise((resolve, reject) => {
      const options = { host: url.hostname, port: url.port, path, method: body ? "POST" : "GET", agent: false };
      request({ ...options, headers: { authorization: `Bearer ${bearer}`, ...headers } }, async (response) =>
        resolve({ status: response.statusCode, headers: response.headers, text: await text(response) }),
      )
        .on("error", reject)
        .end(body);
    });
  const json = async (path) => JSON.parse((await ask(path)).text);
  const projects = await json("/api/projects");
  return {
    ...dashboard,
    root,
    dir,
    port: Number(url.port),
    token,
    ask,
    json,
    projects,
    run: `/api/runs/${projects[0].id}/r`,
  };
}

test("every route needs this launch's token, this host and this origin", async () => {
  const { ask, run, port, token, dir, url } = await served();
  const journal = readFileSync(join(dir, "journal.jsonl"), "utf8");
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const discard = { body: '{"kind":"discard"}' };
  for (const [path, more] of [
    ["/"],
    ["/api/projects"],
    ["/api/handover-key"],
    [`${run}/head`],
    [`${run}/actions`, discard],
  ]) {
    const status = async (headers) => (await ask(path, { ...more, ...headers })).status;
    expect([await status({ bearer: "" }), await status({ bearer: `${token}x` })], path).toEqual([401, 401]);
    for (const host of ["example.test", `example.test:${port}`, `127.0.0.1:${port + 1}`])
      expect(await status({ host })).toBe(403);
    for (const origin of ["null", "http://example.test", `http://127.0.0.1:${port + 1}`])
      expect(await status({ origin })).toBe(403);
  }
  expect((await ask(`${run}/actions?token=${token}`, { ...discard, bearer: "" })).status).toBe(401);
  expect(readFileSync(join(dir, "journal.jsonl"), "utf8")).toBe(journal);

  const page = await ask("/", { host: `localhost:${port}`, origin: `http://localhost:${port}` });
  expect(page.status).toBe(200);
  expect(page.headers["content-security-policy"]).toMatch(
    /^default-src 'none'; script-src 'sha256-[^ ]+';.*frame-ancestors 'none'/,
  );
  expect(page.headers).not.toHaveProperty("set-cookie");
});

test("a ticket works once, and only a page of the last launch on this port is handed the new token", async () => {
  const first = await served();
  const ticket = first.ticketUrl();
  expect((await fetch(ticket)).url).toBe(first.url);
  expect((await fetch(ticket)).status).toBe(401);
  await expect(served({ port: first.port })).rejects.toThrow(`Port ${first.port} cannot be used`);

  const { key } = await first.json("/api/handover-key");
  await first.close();
  const { ask, port, token } = await served({ port: first.port });
  const launch = (await ask("/", { bearer: first.token })).headers["slipway-launch"];
  const proof = (secret, at) => createHmac("sha256", secret).update(`${at}:${launch}`).digest("hex");
  for (const bearer of [first.token, key, proof(first.token, port), proof(key, port + 1)])
    expect((await ask("/api/handover", { bearer })).status).toBe(401);
  expect(JSON.parse((await ask("/api/handover", { bearer: proof(key, port) })).text)).toEqual({ token });

  vi.setSystemTime(Date.now() + 10 * 60_000);
  onTestFinished(() => vi.useRealTimers());
  expect((await ask("/api/handover", { bearer: proof(key, port) })).status).toBe(401);
});

test("no file is served but a screenshot in the run's own folder", async () => {
  const { ask, run, root, dir } = await served();
  writeFiles(root, { "private.png": "private", ".slipway/runs/r-2/other.png": "private" });
  writeFiles(dir, { "screenshots/a.png": "picture" });
  symlinkSync(join(root, "private.png"), join(dir, "screenshots/link.png"));
  symlinkSync(root, join(dir, "up"));
  const file = (name) => ask(`${run}/screenshot?name=${encodeURIComponent(name)}`);

  expect(await file("screenshots/a.png")).toMatchObject({
    text: "picture",
    headers: { "content-type": "image/png", "x-content-type-options": "nosniff" },
  });
  const outside = [
    "../../../private.png",
    join(root, "private.png"),
    "../r-2/other.png",
    "screenshots/link.png",
    "up/private.png",
  ];
  for (const name of [...outside, "journal.jsonl", "a\0.png", ""]) expect((await file(name)).status, name).toBe(404);
  expect((await ask(`${run.slice(0, -1)}..%2F../screenshot?name=private.png`)).status).toBe(404);
});

test("a journal's commit cannot become an option to git, and a lost commit is explained", async () => {
  const events = JSON.parse(
    JSON.stringify(simulatedRun("r", 3, 1)).replaceAll(`"${"0".repeat(40)}"`, '"--output=written"'),
  );
  const { ask, json, run } = await served({ events });
  for (const landing of ["0", "-1", "99", "length"])
    expect((await ask(`${run}/patch/${landing}`)).status, landing).toBe(404);
  expect((await json(`${run}/patch/1`)).problem).toContain("no longer in the repository");
});

test("an action that does not fit is refused with the command line's words, and changes nothing", async () => {
  const { ask, run, dir } = await served();
  const journal = readFileSync(join(dir, "journal.jsonl"), "utf8");
  const refusals = [
    ["{", "not an action"],
    ['{"kind":"push"}', "not an action"],
    ['{"kind":"approve"}', "No plan is waiting"],
    ['{"kind":"budget","usd":-1}', "A cap is above 0"],
    ['{"kind":"retry","task":"task-0"}', "Task task-0 is landed, so it cannot be retried"],
  ];
  for (const [body, words] of refusals)
    expect(await ask(`${run}/actions`, { body })).toMatchObject({ status: 409, text: expect.stringContaining(words) });
  expect((await ask(`${run}/actions`, { body: "{}", "content-length": 2 ** 21 })).status).toBe(413);
  expect(readFileSync(join(dir, "journal.jsonl"), "utf8")).toBe(journal);
});

test("when resume refuses to start, the page is told why", async () => {
  const { ask, json, run } = await served({ root: makeRepo({ ".slipway/config.toml": "lanes = [" }) });
  expect(await ask(`${run}/actions`, { body: '{"kind":"resume"}' })).toMatchObject({
    status: 409,
    text: expect.stringContaining("config.toml"),
  });
  expect((await json(`${run}/head`)).refusal).toContain("config.toml");
});

test("a view is sent again only when the journal has grown, and the log is paged and filtered", async () => {
  const { ask, json, run, dir } = await served({ events: simulatedRun("r", 3, 150) });
  const { etag } = (await ask(`${run}/log`)).headers;
  expect((await ask(`${run}/log`, { "if-none-match": etag })).status).toBe(304);
  appendFileSync(join(dir, "journal.jsonl"), lines([{ type: "note", text: "News", at: Date.now() }]));
  const newest = JSON.parse((await ask(`${run}/log`, { "if-none-match": etag })).text);
  expect([newest.lines[0].text, newest.lines.length, newest.more]).toEqual(["News", 200, true]);
  expect((await json(`${run}/log?before=${newest.lines[199].number}`)).lines[0].number).toBe(
    newest.lines[199].number - 1,
  );
  expect(await json(`${run}/log?task=task-1&role=developer&text=MODULE-149`)).toMatchObject({
    lines: [{ task: "task-1", text: "Edit src/module-149.ts" }],
    more: false,
  });
});

test("a scan lists every project, and a damaged run does not hide the others", async () => {
  const top = scratch();
  const repositories = ["a", "group/b", "a/nested", "node_modules/c", ".hidden/d"];
  writeFiles(top, Object.fromEntries(repositories.map((path) => [`${path}/.git`, ""])));
  writeFiles(top, { "group/b/.slipway/runs/broken/journal.jsonl": "nonsense\nmore\n" });
  symlinkSync(top, join(top, "loop"));
  const { projects } = await served({ root: join(top, "a"), findRoots: () => findProjects(top) });
  expect(projects).toMatchObject([
    { name: "a", runs: [{ run: "r", status: "approved", done: 3, total: 3 }] },
    { name: "b", runs: [{ run: "broken", problem: expect.stringContaining("is damaged") }] },
  ]);
  expect(() => findProjects(join(top, "absent"))).toThrow("is not a folder");
});
