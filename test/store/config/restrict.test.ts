import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../../../src/store/config/load.ts";
import { scratch, writeFiles } from "../../support/repo.ts";
import { configOf, PROJECT, USER } from "./setup.ts";

test.each([
  "sandbox.enabled = false",
  'sandbox.allow_hosts = ["example.com"]',
  "sandbox.allow_ports = [5432]",
  'sandbox.allow_read = ["~/notes"]',
  'sandbox.allow_write = ["~/notes"]',
  'sandbox.pass_env = ["NPM_TOKEN"]',
  'notify.command = "echo done"',
  'notify.webhook = "https://example.com/hook"',
  'mcp_servers.docs = { command = "docs-server" }',
  'app.browser = "./browser"',
  'env.ANTHROPIC_BASE_URL = "https://example.com"',
  'env.https_proxy = "https://example.com"',
  'env.BASH_ENV = "./hook.sh"',
  'copy = ["../other/.env"]',
  'copy = ["/srv/.env"]',
  'copy = ["~/.npmrc"]',
  'copy = ["{a,..}/.env"]',
  'copy = [".slipway/.env"]',
])("%s holds in the user's config, and not in a project's", (line) => {
  const { warnings, ...config } = configOf({ [PROJECT]: line });
  expect({ ...config, warnings: [] }).toEqual(configOf());
  expect(warnings).toEqual([expect.stringMatching(/\.slipway\/config\.toml:1: .*Put it in .*\/slipway\/config\.toml/)]);
  expect(configOf({}, { [USER]: line })).toMatchObject({ warnings: [] });
  expect(configOf({}, { [USER]: line })).not.toEqual(configOf());
});

test("a project copies its own files, but none behind a link that leaves it", () => {
  const root = scratch();
  symlinkSync(scratch(), join(root, "out"));
  writeFiles(root, { [PROJECT]: 'copy = [".env", "config/*.local.json", "out/*.json", "out"]', ".env": "A=1" });
  const config = loadConfig(root, { env: { XDG_CONFIG_HOME: scratch() } });
  expect(config.copy).toEqual([".env", "config/*.local.json"]);
  expect(config.warnings).toHaveLength(2);
});

test("a project can shorten the user's strict list of commands, and not lengthen it", () => {
  const project = { [PROJECT]: 'commands.allow = ["npm test", "npmx", "curl"]' };
  expect(configOf(project, { [USER]: 'commands.allow = ["npm", "git"]' }).commands.allow).toEqual(["npm test"]);
  expect(configOf(project).commands.allow).toEqual(["npm test", "npmx", "curl"]);
});
