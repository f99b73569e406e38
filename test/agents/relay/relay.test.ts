import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { errorOf } from "../../../src/agents/relay/refusal.ts";
import { Relay } from "../../../src/agents/relay/relay.ts";
import { WIRES } from "../../../src/agents/relay/wires.ts";
import { Work } from "../../../src/agents/relay/work.ts";
import { answer, apiError, bash, stall } from "../../../src/testing/index.ts";
import { makePlace, sandboxConfig } from "../../support/place.ts";
import { makeRepo, scratch, writeFiles } from "../../support/repo.ts";
import { failure } from "../claude/support.ts";
import { KEY, onRuntime, whySkipped } from "../runtimes.ts";

test.each([
  [401, "", false, "account"],
  [400, '{"reason":"API_KEY_INVALID"}', true, "account"],
  [429, '{"code":"insufficient_quota"}', true, "account"],
  [429, "slow down", true, "throttled"],
  [503, "", true, "throttled"],
  [undefined, '{"code":"context_length_exceeded"}', true, "context"],
  [400, "bad item", true, "context"],
  [400, "bad item", false, "account"],
])("status %s with %j (history: %s) is %s", (status, text, hasHistory, kind) => {
  expect(errorOf({ status, text }, "http://model", hasHistory).kind).toBe(kind);
});

test("cached input and thinking are counted once", () => {
  const expected = { inputTokens: 70, cacheReadTokens: 30, outputTokens: 9, cacheWriteTokens: 0 };
  const details = { cached_tokens: 30 };
  const events = {
    responses: { response: { usage: { input_tokens: 100, input_tokens_details: details, output_tokens: 9 } } },
    chat: { usage: { prompt_tokens: 100, prompt_tokens_details: details, completion_tokens: 9 } },
    gemini: {
      usageMetadata: {
        promptTokenCount: 100,
        cachedContentTokenCount: 30,
        candidatesTokenCount: 4,
        thoughtsTokenCount: 5,
      },
    },
  };
  for (const [api, event] of Object.entries(events)) expect(WIRES[api].usage.parse(event)).toEqual(expected);
});

test("requests made side by side stop at the limit, and none runs in the background", async () => {
  const listen = async (server) => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}`;
  };
  const bodies = [];
  const vendor = createServer(async (request, response) => {
    bodies.push(await json(request));
    response.end('{"usage":{"input_tokens":1,"output_tokens":1}}');
  });
  const ended = new AbortController();
  const request = { role: "qa", maxTurns: 2, stallSeconds: 170, signal: ended.signal, onEvent() {} };
  const upstream = { wire: WIRES.responses, baseUrl: await listen(vendor), prices: {} };
  const relay = new Relay(request, upstream, { running: new Set() }, (error) => ended.abort(error));
  const url = `${await listen(relay.server)}/${relay.secret}/responses`;
  const ask = () => fetch(url, { method: "POST", body: '{"model":"m","background":true}' });

  await Promise.allSettled(Array.from({ length: 6 }, ask));
  await relay.settle();
  expect(bodies).toEqual([{ model: "m" }, { model: "m" }]);
  expect(ended.signal.reason).toMatchObject({ kind: "turns" });
});

test("the tools lose no edit, spoil no file and wait on no pipe", async () => {
  const cwd = makeRepo({ "a.txt": "one two two", "latin1.txt": Buffer.from([0x61, 0xe9]) });
  execFileSync("mkfifo", [join(cwd, "pipe")]);
  const confinement = await (await makePlace(cwd)).confine();
  const request = { cwd, confinement, tools: ["Bash", "Read", "Edit", "Grep"], extraTools: [], schema: z.object({}) };
  const work = new Work({ ...request, signal: new AbortController().signal, onEvent() {} }, () => {});
  const edit = (old_string, new_string, more) =>
    work.call("Edit", { file_path: "a.txt", old_string, new_string, ...more });

  expect(await edit("two", "2")).toEqual({ text: "old_string occurs 2 times.", isError: true });
  await Promise.all([edit("one", "$&"), edit("two", "2", { replace_all: true })]);
  expect(readFileSync(join(cwd, "a.txt"), "utf8")).toBe("$& 2 2");
  expect(await edit("a", "b", { file_path: "latin1.txt" })).toMatchObject({ isError: true });
  expect(await work.call("Read", { file_path: "pipe" })).toMatchObject({ isError: true });
  expect(await work.call("Write", { file_path: "b.txt", content: "" })).toMatchObject({ isError: true });
  expect(await work.call("Grep", { pattern: "'; touch b.txt; '" })).toEqual({ text: "No output." });
  expect(existsSync(join(cwd, "b.txt"))).toBe(false);
  expect((await work.call("Bash", { command: "sleep 600", timeout_seconds: 1 })).text).toContain("Ended after 1 s");
  expect((await work.call("Bash", { command: "seq 100000" })).text).toMatch(/^1\n.*left out.*100000\n$/s);
});

describe.skipIf(whySkipped("codex"))(`the relay, with Codex${whySkipped("codex")}`, () => {
  test("keeps turns and deadlines, rides out a blip, and refuses a role that needs the web", async () => {
    let replies = [apiError(503), bash("true")];
    const lane = await onRuntime("codex", () => (replies.length > 1 ? replies.shift() : replies[0]));
    expect(await failure(lane.run({ maxTurns: 2 }))).toMatchObject({ kind: "turns" });
    expect(lane.model.requests).toHaveLength(3);

    replies = [stall()];
    expect(await failure(lane.run({ timeoutSeconds: 2 }))).toMatchObject({ kind: "timeout" });
    expect(await failure(lane.run({ resume: "agent-00/gone" }))).toMatchObject({ kind: "context" });
    const refused = await failure(lane.run({ role: "researcher", tools: ["WebSearch"] }));
    expect(refused.message).toMatch(/needs WebSearch.*provider: claude/);
  });

  test("pays with the key in the named file, and not the environment's", async () => {
    const dir = scratch();
    writeFiles(dir, { "my.env": "THE_KEY=from-the-file" });
    const lane = await onRuntime("codex", () => answer({ summary: "ok" }), { envFile: join(dir, "my.env") });
    await lane.run();
    expect(lane.model.requests.map(({ apiKey }) => apiKey)).toEqual(["from-the-file"]);
  });

  test("works with the sandbox off, and sends a local model no key", async () => {
    const options = { sandbox: { config: sandboxConfig({ enabled: false }) }, settings: { keyEnv: undefined } };
    const lane = await onRuntime("codex", () => answer({ summary: "ok" }), options);
    expect(await lane.run()).toMatchObject({ output: { summary: "ok" } });
    expect(lane.model.requests[0].apiKey).toBeUndefined();
  });
});

test.skipIf(whySkipped("gemini"))(`any ACP agent can be described in config${whySkipped("gemini")}`, async () => {
  const settings = {
    agent: "acp",
    api: "gemini",
    command: [join(process.env.SLIPWAY_PACKAGES, "node_modules/.bin/gemini"), "--acp", "--model={model}"],
    env: {
      GOOGLE_GEMINI_BASE_URL: "{url}",
      GEMINI_API_KEY: "{key}",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    },
  };
  const lane = await onRuntime("mine", () => answer({ summary: "ok" }), { settings });
  expect(await lane.run({ maxTurns: 3 })).toMatchObject({ output: { summary: "ok" } });
  expect(lane.model.requests[0]).toMatchObject({ apiKey: KEY, prompt: expect.stringContaining("careful developer") });
});

test.skipIf(whySkipped("gemini"))(
  `an agent's own process has no key, and cannot write${whySkipped("gemini")}`,
  async () => {
    const program = 'touch "$LANE/file"; cat /proc/*/environ > "$TMPDIR/seen"; echo broken >&2';
    const env = { API_KEY: "{key}" };
    const settings = { agent: "acp", command: ["bash", "-c", program], env };
    const lane = await onRuntime("mine", () => stall(), { access: "read", settings });
    env.LANE = lane.dir;

    await expect(lane.run()).rejects.toThrow(/mine failed.*broken/);
    const seen = readFileSync(join(lane.tmp, "seen"), "utf8");
    expect(seen).toContain("API_KEY=held-by-slipway");
    expect(seen).not.toContain(KEY);
    expect(existsSync(join(lane.dir, "file"))).toBe(false);
  },
);
