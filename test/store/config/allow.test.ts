import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { allowInUserConfig } from "../../../src/store/config/allow.ts";
import { loadConfig } from "../../../src/store/config/load.ts";
import { scratch, writeFiles } from "../../support/repo.ts";
import { USER } from "./setup.ts";

function user(text) {
  const env = { XDG_CONFIG_HOME: scratch() };
  if (text !== undefined) writeFiles(env.XDG_CONFIG_HOME, { [USER]: text });
  return { env, sandbox: () => loadConfig(env.XDG_CONFIG_HOME, { env }).sandbox };
}

test.each([
  undefined,
  "# mine\nlanes = 2 # few\n[review]\nbatch_tasks = 1",
  "[sandbox] # mine\r\nenabled = true\r\n\r\n[app]\r\nport = 1\r\n",
  '[sandbox]\n# allow_hosts = ["old.example"]\nallow_hosts = [\n  "a.example", # mine\n]\n',
  "sandbox.allow_hosts = [] # mine\n",
  "sandbox = { enabled = true } # mine\n",
  "sandbox = {}\n",
])("a host and a port are added to %j once, and its comments stay", (before) => {
  const { env, sandbox } = user(before);
  const file = allowInUserConfig({ host: "cdn.example.com", port: 5432 }, env);
  const after = readFileSync(file, "utf8");
  expect(sandbox()).toMatchObject({ allowHosts: expect.arrayContaining(["cdn.example.com"]), allowPorts: [5432] });
  expect(after.match(/#.*/g)).toEqual(before?.match(/#.*/g) ?? null);

  allowInUserConfig({ host: "CDN.example.com", port: 5432 }, env);
  expect(readFileSync(file, "utf8")).toBe(after);
});

test("any path is stored as it was given", () => {
  const { env, sandbox } = user();
  const name = fc.string({ unit: fc.constantFrom(..."a\"'\\#$&[],=é\n"), maxLength: 12 });
  const property = fc.property(name, (text) => {
    const path = `/data/${text}x`;
    allowInUserConfig({ path }, env);
    expect(sandbox().allowRead).toContain(path);
    expect(sandbox().allowWrite).toContain(path);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("a bad value or a damaged file is refused, and the file is left alone", () => {
  const { env } = user("lanes = ");
  expect(() => allowInUserConfig({ port: 80 }, env)).toThrow(/config\.toml:1/);
  expect(readFileSync(`${env.XDG_CONFIG_HOME}/${USER}`, "utf8")).toBe("lanes = ");
  expect(() => allowInUserConfig({ host: "https://example.com/a" }, user().env)).toThrow(/not a host name/);
  expect(() => allowInUserConfig({ port: 70000 }, user().env)).toThrow(/not a port/);
});
