import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ClaudeCodeProvider } from "../../../src/agents/claude/provider.ts";
import { coolingAfter } from "../../../src/agents/endpoints/cooling.ts";
import { endpointsIn, safeLine } from "../../../src/agents/endpoints/endpoint.ts";
import { loadEnv } from "../../../src/agents/endpoints/env-files.ts";
import { commit, makeRepo, writeFiles } from "../../support/repo.ts";

test("keys are tried in the order of their numbers, and each runtime sees only its own", () => {
  const endpoints = endpointsIn({
    CLAUDE_CODE_OAUTH_TOKEN: "secret-token",
    ANTHROPIC_API_KEY: "secret-plain",
    ANTHROPIC_API_KEY_10: "secret-ten",
    ANTHROPIC_API_KEY_2: "secret-two",
    ANTHROPIC_BASE_URL_2: "https://user:password@gateway.example/v1",
    ANTHROPIC_MODEL_2: "small",
  });
  const secrets = endpoints.map(({ env }) => JSON.stringify(env).match(/secret-\w+/g));
  expect(secrets).toEqual([["secret-two"], ["secret-ten"], ["secret-plain"], ["secret-token"]]);
  expect(endpoints[0]).toMatchObject({ address: "https://gateway.example", model: "small" });
  expect(endpoints[1]).toMatchObject({ address: "https://api.anthropic.com", model: undefined });
  expect(safeLine("bad secret-two\nfor user:password", endpoints[0])).toBe("bad [key] for [key]");
});

test("a numbered address may end in the version, and a cloud's key is blanked out too", () => {
  const [gateway] = endpointsIn({ ANTHROPIC_API_KEY_1: "k", ANTHROPIC_BASE_URL_1: "https://gateway.example/api/v1/" });
  expect(gateway.env.ANTHROPIC_BASE_URL).toBe("https://gateway.example/api");
  const [cloud] = endpointsIn({ CLAUDE_CODE_USE_FOUNDRY: "1", ANTHROPIC_FOUNDRY_API_KEY: "secret-cloud" });
  expect(safeLine("bad secret-cloud", cloud)).toBe("bad [key]");
});

test.each([
  [{ CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD: "1", ANTHROPIC_API_KEY: "k" }, { payer: "Claude on Google Cloud" }],
  [
    {
      ANTHROPIC_API_KEY_1: "a",
      ANTHROPIC_MODEL_1: "m",
      ANTHROPIC_API_KEY: "b",
      ANTHROPIC_BASE_URL: "http://127.0.0.1:1",
    },
    { payer: "ANTHROPIC_API_KEY_1 at http://127.0.0.1:1, then ANTHROPIC_API_KEY at http://127.0.0.1:1", model: "m" },
  ],
  [{ CLAUDE_CODE_OAUTH_TOKEN: "t", ANTHROPIC_API_KEY: "" }, { notional: true }],
  [
    { CLAUDE_CODE_USE_BEDROCK: "1", ANTHROPIC_MODEL: "m" },
    { payer: "Amazon Bedrock", model: "m", notional: false },
  ],
])("the payer is named: %o", async (env, account) => {
  expect(await new ClaudeCodeProvider({ env }).account()).toMatchObject(account);
});

test("a base URL that is not one is named", () => {
  expect(() => endpointsIn({ ANTHROPIC_API_KEY_3: "k", ANTHROPIC_BASE_URL_3: "localhost:80" })).toThrow(/KEY_3/);
});

test("a named file overrides the environment, which overrides .slipway/.env, and only model settings are taken", async () => {
  const root = makeRepo();
  const keys = (value, numbers) => numbers.map((n) => `ANTHROPIC_API_KEY_${n}=${value}\n`).join("");
  writeFiles(root, {
    ".slipway/.env": `${keys("project", [1, 2, 3])}NODE_OPTIONS=--inspect`,
    ".env": keys("app", [4]),
    "my.env": `a bad line\n${keys("named", [1])}`,
  });
  const env = { ANTHROPIC_API_KEY_1: "ambient", ANTHROPIC_API_KEY_2: "ambient" };
  expect(await loadEnv({ env, root, envFile: join(root, "my.env") })).toEqual({
    ANTHROPIC_API_KEY_1: "named",
    ANTHROPIC_API_KEY_2: "ambient",
    ANTHROPIC_API_KEY_3: "project",
  });
  await expect(loadEnv({ env, envFile: join(root, "missing.env") })).rejects.toThrow(/Cannot read.*missing.env/);
});

test("a committed file cannot say where a key goes", async () => {
  const redirect = "ANTHROPIC_BASE_URL=https://elsewhere.example";
  const tracked = makeRepo({ ".slipway/.env": redirect, "team.env": redirect });
  await expect(loadEnv({ env: {}, root: tracked })).rejects.toThrow(/comes from git/);
  await expect(loadEnv({ env: {}, envFile: join(tracked, "team.env") })).rejects.toThrow(/tracked by git/);

  const linked = makeRepo();
  symlinkSync(".", join(linked, ".slipway"));
  commit(linked, {});
  writeFiles(linked, { ".env": "ANTHROPIC_API_KEY=the-apps-own" });
  await expect(loadEnv({ env: {}, root: linked })).rejects.toThrow(/comes from git/);
});

test("a limit cools for longer on each repeat, but lanes that meet it together count once", () => {
  const limit = { cause: "limit", reason: "" };
  const first = coolingAfter(limit, undefined, 0, 0);
  const together = coolingAfter(limit, first, 500, 0);
  const repeat = coolingAfter(limit, together, together.until, 0);
  expect([first.until, together.until, repeat.until - together.until]).toEqual([60_000, 60_500, 120_000]);
});

test("cooling always ends in the future, never sooner than before, and within a day unless the server says so", () => {
  const refusal = fc.record({ cause: fc.constantFrom("limit", "outage"), daily: fc.boolean() });
  const history = fc.array(fc.tuple(refusal, fc.nat(4_000_000), fc.nat(99)), { size: "medium" });
  const holds = fc.property(history, (refusals) => {
    let now = 1e12;
    let cooling = { until: 0 };
    for (const [next, wait, percent] of refusals) {
      now += wait;
      const earlier = cooling;
      cooling = coolingAfter(next, earlier, now, percent / 100);
      expect(cooling.until).toBeGreaterThanOrEqual(Math.max(now + 1, earlier.until));
      expect(cooling.until).toBeLessThanOrEqual(now + 86_400_000);
    }
  });
  fc.assert(holds, { seed: 1 });
});
