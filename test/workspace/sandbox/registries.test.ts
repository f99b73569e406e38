import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { privatePaths } from "../../../src/workspace/sandbox/private-paths.ts";
import { findRegistries } from "../../../src/workspace/sandbox/registries.ts";
import { scratch, writeFiles } from "../../support/repo.ts";

test("a proxy set with `go env -w` is followed, and only set-up gets its password", () => {
  const HOME = scratch();
  const text = "GOPROXY=https://me:secret@go.example.com,direct\nGOSUMDB=off\nGOPRIVATE=old\nGOMODCACHE=/elsewhere\n";
  writeFiles(HOME, { ".config/go/env": text, "Library/Application Support/go/env": text });
  const { env, setupEnv, hosts, credentials } = findRegistries({ HOME, GOPRIVATE: "new" }, scratch());
  expect(env).toMatchObject({ GOPROXY: "https://go.example.com,direct", GOSUMDB: "off", GOPRIVATE: "new" });
  expect(env).not.toHaveProperty("GOMODCACHE");
  expect([setupEnv.GOPROXY, credentials]).toEqual(["https://me:secret@go.example.com,direct", ["go"]]);
  expect(hosts).toContain("go.example.com");
  expect(privatePaths({ HOME })).toContain(join(HOME, ".config/go/env"));
});

test.each([
  [`registry=https://npm.example.com/\${TOKEN}/`, ["npm"]],
  ["//npm.example.com/:keyfile=/etc/me.key", ["npm"]],
  ["registry=https://npm.example.com/", []],
])("an .npmrc with %s is lent to the download if it needs it, and its authority is kept", (line, lent) => {
  const HOME = scratch();
  writeFiles(HOME, { ".npmrc": [line, 'ca[]="PEM"'].join("\n") });
  const { env, credentials } = findRegistries({ HOME, TOKEN: "secret" }, scratch());
  expect(credentials).toEqual(lent);
  expect(readFileSync(env.NPM_CONFIG_USERCONFIG, "utf8")).toContain('ca[]="PEM"');
  expect(env).not.toHaveProperty("TOKEN");
});
