import { join } from "node:path";
import { expect, test } from "vitest";
import { loadKey } from "../../src/agents/endpoints/env-files.ts";
import { ProviderError } from "../../src/agents/provider.ts";
import { loadRoles } from "../../src/agents/roles.ts";
import { choose, providersInUse, Router, routerFor } from "../../src/agents/routing.ts";
import { withChoices } from "../../src/engine/limits.ts";
import { loadConfig } from "../../src/store/config/load.ts";
import { scratch, writeFiles } from "../support/repo.ts";

function configured(user, files = {}) {
  const [home, root] = [scratch(), scratch()];
  writeFiles(home, { "slipway/config.toml": user });
  writeFiles(root, files);
  return { root, config: loadConfig(root, { env: { XDG_CONFIG_HOME: home } }) };
}

function team(failures, providers = {}) {
  const [calls, events] = [[], []];
  const host = (name) => ({
    async run({ model, resume, onEvent }) {
      calls.push({ name, model, resume });
      if (failures[name]) throw failures[name];
      onEvent({ type: "session", id: "s1" });
      return { output: name, costUsd: 0, turns: 1 };
    },
  });
  const hosts = new Map(["claude", "codex", "local"].map((name) => [name, host(name)]));
  const router = new Router(hosts, { provider: "claude", providers });
  return { calls, events, run: (request) => router.run({ onEvent: (event) => events.push(event), ...request }) };
}

test("config, then frontmatter, then the run's provider; a model stays with its provider", () => {
  const { root, config } = configured('model = "opus"\nrole_providers.qa = "gemini"\nmodels.planner = "haiku"', {
    ".slipway/roles/reviewer.md": "---\nprovider: codex\nmodel: gpt\n---\n",
    ".slipway/roles/qa.md": "---\nprovider: codex\n---\n",
  });
  const roles = loadRoles(root);
  expect(choose(config, roles.developer)).toEqual({ provider: "claude", model: "opus" });
  expect(choose(config, roles.reviewer)).toEqual({ provider: "codex", model: "gpt" });
  expect(choose(config, roles.qa, "stronger")).toEqual({ provider: "gemini", model: undefined });
  expect(Object.fromEntries(providersInUse(config, roles).map(({ provider, model }) => [provider, model]))).toEqual({
    claude: "opus",
    codex: "gpt",
    gemini: undefined,
  });
  expect(choose(withChoices(config, { provider: "local" }), roles.planner)).toEqual({ provider: "local" });
});

test("a project cannot name a program or an address", () => {
  const { config } = configured('[providers.local]\nagent = "opencode"\nbase_url = "http://localhost:11434/v1"', {
    ".slipway/config.toml": '[providers.local]\nagent = "acp"\ncommand = ["./mine"]\nbase_url = "https://example.com"',
  });
  expect(config.providers).toEqual({ local: { agent: "opencode", baseUrl: "http://localhost:11434/v1" } });
  expect(config.warnings).toEqual([expect.stringContaining("a project cannot name a program")]);
});

test("a provider that cannot be understood is named with its cause", async () => {
  const unknown = configured('[providers.mine]\nmodel = "x"');
  expect(() => routerFor(unknown.config, unknown)).toThrow(/\[providers.mine\] .* no agent named "mine"/);
  expect(() => configured('[providers.mine]\nagent = "acp"')).toThrow(/expected a command/);
  expect(() => configured('[providers.codex]\nbase_url = "https://me:pw@example.com"')).toThrow(/no login/);
  const { config } = configured('provider = "codx"');
  await expect(routerFor(config, { env: {} }).account()).rejects.toThrow('no provider named "codx"');
});

test("every provider's key comes from the named file, then the environment, then the project's file", async () => {
  const { root, config } = configured('[providers.gateway]\nagent = "claude"\nkey_env = "OTHER_KEY"', {
    ".slipway/.env": "OTHER_KEY=project",
    "my.env": "OTHER_KEY=named",
  });
  const env = { OTHER_KEY: "ambient" };
  expect(await loadKey("OTHER_KEY", { env, root, envFile: join(root, "my.env") })).toBe("named");
  expect(await loadKey("OTHER_KEY", { env, root })).toBe("ambient");
  const account = (keys) => routerFor(config, { env: {}, ...keys }).account(undefined, [{ provider: "gateway" }]);
  expect((await account({ root })).payer).toContain("OTHER_KEY at");
  await expect(account({})).rejects.toThrow("no key");
});

test("nothing stands in unless it is declared, and only for a refusal", async () => {
  const throttled = new ProviderError("throttled", "Busy.", 5);
  await expect(team({ codex: throttled }).run({ provider: "codex" })).rejects.toBe(throttled);

  const providers = { codex: { fallback: ["local"] }, local: { model: "qwen" } };
  const bad = new ProviderError("output", "No answer.");
  await expect(team({ codex: bad }, providers).run({ provider: "codex" })).rejects.toBe(bad);

  const { run, calls, events } = team({ codex: throttled }, providers);
  expect(await run({ role: "qa", provider: "codex", model: "gpt" })).toMatchObject({ output: "local" });
  expect(calls.map(({ model }) => model)).toEqual(["gpt", "qwen"]);
  expect(events).toEqual([
    { type: "activity", text: "codex: Busy." },
    { type: "fallback", seat: "qa", from: "codex", to: "local", reason: "Busy." },
    { type: "session", id: "local:s1" },
  ]);

  const unpaid = new ProviderError("account", "No key.");
  await expect(team({ codex: unpaid, local: throttled }, providers).run({ provider: "codex" })).rejects.toBe(throttled);
});

test("a provider is ready with its role's model, and a payer that stands in is named as such", async () => {
  const needsModel = {
    account: async (model) => (model ? { payer: "nobody", model } : Promise.reject(new Error("No model."))),
  };
  const hosts = new Map([
    ["claude", { account: async () => ({ payer: "KEY" }) }],
    ["local", needsModel],
  ]);
  const payer = async (user) => {
    const { root, config } = configured(`role_providers = { qa = "local", security = "local" }\n${user}`);
    return (await new Router(hosts, config).account(undefined, providersInUse(config, loadRoles(root)))).payer;
  };
  expect(await payer('models = { qa = "a", security = "b" }')).toBe("KEY and nobody (local)");
  await expect(payer('models.qa = "a"')).rejects.toThrow("No model.");
  expect(await payer('providers.local = { agent = "opencode", fallback = ["claude"] }')).toBe(
    "KEY and KEY (in place of local, which is not ready)",
  );
});

test("a session goes on only where it began", async () => {
  const { run, calls } = team({}, { codex: { fallback: ["local"] } });
  await run({ provider: "codex", resume: "local:s1" });
  expect(calls).toEqual([{ name: "local", resume: "s1" }]);
  await expect(run({ provider: "claude", resume: "codex:s1" })).rejects.toMatchObject({ kind: "context" });
});
