import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { answer, apiError, bash, steps, usageLimit } from "../../../src/testing/index.ts";
import { makeRepo, writeFiles } from "../../support/repo.ts";
import { failure, harness, scripted } from "./support.ts";

const done = answer({ summary: "done" });
const noKey = { ANTHROPIC_API_KEY: undefined };
const twoKeys = { ...noKey, ANTHROPIC_API_KEY_1: "first-secret", ANTHROPIC_API_KEY_5: "second-secret" };
const noCredit = apiError(400, { message: "Your credit balance is too low to access the Anthropic API." });

function skipTo(time) {
  vi.useFakeTimers({ toFake: ["Date"], now: time });
  onTestFinished(() => vi.useRealTimers());
}

test("on a limit the next endpoint goes on with the conversation, and the first still cools after a restart", async () => {
  const work = [bash("echo remembered"), bash("true"), done];
  const second = await scripted((turn) => steps(turn, work));
  const h = await harness((turn) => steps(turn, [work[0], apiError(429)]), {
    env: { ...twoKeys, ANTHROPIC_BASE_URL_5: second.url, ANTHROPIC_MODEL_5: "other-model" },
  });
  expect(await h.run({ model: "claude-sonnet-5" })).toMatchObject({ turns: 3 });

  expect(new Set(h.model.requests.map(({ apiKey }) => apiKey))).toEqual(new Set(["first-secret"]));
  expect(second.requests[0]).toMatchObject({ apiKey: "second-secret", model: "other-model", round: 0, step: 1 });
  expect(JSON.stringify(second.requests[0].body.messages)).toContain('"content":"remembered"');
  expect(new Set(h.usage().map(({ endpoint }) => endpoint))).toEqual(new Set([h.model.url, second.url]));

  const before = h.model.requests.length;
  await h.restart().run();
  expect(h.model.requests).toHaveLength(before);
});

test.each([
  ["a revoked key", apiError(401)],
  ["no credit", noCredit],
  ["a payment error", apiError(402)],
  ["an unknown model", apiError(404)],
  ["a spending limit", apiError(400, { message: "You have reached your specified API usage limits." })],
  ["an overloaded server", apiError(529, { headers: { "retry-after": "30" } })],
])("after %s the next key gets the same prompt", async (_, refusal) => {
  const h = await harness((turn) => (turn.apiKey === "first-secret" ? refusal : done), { env: twoKeys });
  await h.run();
  expect(h.model.requests.at(-1)).toMatchObject({ apiKey: "second-secret", round: 0, step: 0 });
});

test("with no key left the reason is one line, no key is shown or saved, and mending one is enough", async () => {
  let broken = true;
  const refusal = ({ apiKey }) =>
    apiKey === "first-secret" ? apiError(402, { message: `Top up\n${apiKey}` }) : noCredit;
  const h = await harness((turn) => (broken ? refusal(turn) : done), { env: twoKeys });
  const error = await failure(h.run());
  expect(error.kind).toBe("account");
  expect(error.message).toMatch(/^ANTHROPIC_API_KEY_1: out of credit.*; ANTHROPIC_API_KEY_5: out of credit.*$/);
  expect(error.message + JSON.stringify(h.events)).not.toContain("-secret");

  broken = false;
  expect(await h.run()).toMatchObject({ turns: 1 });
});

test.each([
  ["a key", {}],
  ["a subscription", { ...noKey, CLAUDE_CODE_OAUTH_TOKEN: "token-secret" }],
])("a usage limit on %s gives the server's time, also after a restart, and then work goes on", async (_, env) => {
  const resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 3_600_000;
  const h = await harness((turn) => (turn.round === 0 ? steps(turn, [bash("true"), usageLimit(resetsAt)]) : done), {
    env,
  });
  expect(await failure(h.run())).toMatchObject({ kind: "throttled", retryAt: resetsAt });
  expect(await failure(h.restart().run())).toMatchObject({ kind: "throttled", retryAt: resetsAt });
  expect(h.model.requests).toHaveLength(2);
  const folder = join(h.home, ".local/state/slipway/endpoints");
  const [file] = readdirSync(folder);
  expect(file + readFileSync(join(folder, file))).not.toMatch(/secret|scripted-key/);

  skipTo(resetsAt);
  await h.run({ resume: h.session(), prompt: "Go on." });
  expect(readdirSync(folder)).toEqual([]);
});

test("a limit with no reset time cools for a minute, and a daily quota then until the next day", async () => {
  skipTo(Date.UTC(2030, 0, 1, 12));
  const h = await harness(() => apiError(429, { message: "Daily quota exceeded." }));
  const { retryAt } = await failure(h.run());
  expect(retryAt).toBe(Date.now() + 60_000);
  skipTo(retryAt);
  expect(await failure(h.run())).toMatchObject({ kind: "throttled", retryAt: Date.UTC(2030, 0, 2) });
});

test("one overloaded reply is ridden out, and a server that is gone gives a short wait", async () => {
  const h = await harness(() => (h.model.requests.length === 1 ? apiError(529) : done));
  expect(await h.run()).toMatchObject({ turns: 1 });
  await h.model.close();
  const error = await failure(h.run());
  expect(error).toMatchObject({ kind: "throttled", message: "ANTHROPIC_API_KEY: unreachable" });
  expect(error.retryAt).toBeLessThan(Date.now() + 30_000);
});

test("the payer is named with no model call, and the app's own key is only pointed at", async () => {
  const root = makeRepo();
  writeFiles(root, { ".env": "ANTHROPIC_API_KEY=the-apps-secret" });
  const h = await harness(() => done, { env: noKey, root });
  expect(await failure(h.provider.account())).toMatchObject({
    name: "UsageError",
    hint: expect.stringContaining(`--env-file ${root}/.env`),
  });
  expect(await failure(h.run())).toMatchObject({ kind: "account" });

  const login = { accessToken: "login-token", expiresAt: 4e12, scopes: ["user:inference"], subscriptionType: "max" };
  writeFiles(h.home, { ".claude/.credentials.json": JSON.stringify({ claudeAiOauth: login }) });
  expect(await h.provider.account()).toMatchObject({ payer: expect.stringMatching(/login.*max/i), notional: true });
  expect(h.model.requests).toEqual([]);
  await h.run();
  expect(h.model.requests[0].apiKey).toBe("login-token");
});
