import { expect, test } from "vitest";
import { failure, manifest, outcomes, project } from "./project.ts";

const header = 'const { describe, it, test } = require("node:test"); const assert = require("node:assert");\n';
const passing = (name) => `${header}test("${name}", () => {});`;

test("gives each test its file and full name, and a failure is not hidden by `|| true`", async () => {
  const { run, reproduce, changes } = await project({
    "package.json": manifest({ test: "node --test || true" }),
    "test/a.test.js": `${header}describe("sum", () => {
      it("adds", () => {});
      it("adds", () => assert.equal(1 + 1, 3));
      it.todo("later", () => assert.fail());
      it.skip("never");
    });
    test("other " + __filename, () => console.log("OTHER RAN"));`,
    "test/broken.test.js": `${header}\nconst = 1;`,
    "test/quits.test.js": `${header}process.exit(0); test("unreached", () => {});`,
  });
  const result = await run("test");
  expect(result).toMatchObject({ status: "failed", toolVersion: process.versions.node });
  expect(outcomes(result)).toEqual([
    "failed test/a.test.js: sum > adds",
    "failed test/broken.test.js: (whole file)",
    "passed test/a.test.js: other test/a.test.js",
    "passed test/a.test.js: sum > adds",
    "skipped test/a.test.js: sum > later",
    "skipped test/a.test.js: sum > never",
  ]);
  expect(failure(result, "sum > adds").error).toMatchObject({ file: "test/a.test.js", line: 4, message: /2 == 3/ });
  expect(failure(result, "(whole file)").error).toMatchObject({ file: "test/broken.test.js", line: 3 });
  expect(changes()).toBe("");

  const alone = await reproduce("test", failure(result, "sum > adds"));
  expect(alone.exitCode).toBe(1);
  expect(alone.output).not.toContain("OTHER RAN");
});

test("a file that exits before its tests is not a pass", async () => {
  const { run } = await project({ "a.test.js": `${header}process.exit(0); test("unreached", () => {});` });
  expect(await run({ command: "node --test" })).toMatchObject({
    status: "unverified",
    tests: [],
    cause: expect.stringMatching(/zero tests/),
  });
});

test.each(["npm", "pnpm", "yarn"])("reads a %s script that sets its own reporter and NODE_OPTIONS", async (manager) => {
  const { run } = await project({
    "package.json": manifest({ test: "echo first && NODE_OPTIONS=--no-warnings node --test --test-reporter=tap" }),
    "a.test.js": passing("works"),
  });
  const result = await run({ command: `${manager} test` });
  expect(result).toMatchObject({ status: "passed", output: expect.stringContaining("TAP version") });
  expect(outcomes(result)).toEqual(["passed a.test.js: works"]);
});

test("a test runner that a test starts is left alone", async () => {
  const { run } = await project({
    "fixture.js": `${header}test("inner", () => assert.fail());`,
    "a.test.js": `${header}test("outer", () => {
      const { NODE_TEST_CONTEXT, ...env } = process.env;
      assert.equal(require("node:child_process").spawnSync("node", ["--test", "fixture.js"], { env }).status, 1);
    });`,
  });
  expect(outcomes(await run({ command: "node --test" }))).toEqual(["passed a.test.js: outer"]);
});

test("narrows to files of the suite, and runs the whole suite for any other", async () => {
  const { run } = await project({ "t/a.js": passing("a"), "t/b.js": passing("b"), "c.js": passing("c") });
  const check = { command: "node --test t/*.js" };
  expect(outcomes(await run(check, { only: ["t/b.js"] }))).toEqual(["passed t/b.js: b"]);
  expect(outcomes(await run(check, { only: ["c.js"] }))).toEqual(["passed t/a.js: a", "passed t/b.js: b"]);
});

test("joins the results of every workspace", async () => {
  const { run } = await project({
    "package.json": manifest({ test: "npm test --workspaces" }, { workspaces: ["packages/*"] }),
    "packages/a/package.json": manifest({ test: "node --test" }, { name: "a" }),
    "packages/a/x.test.js": passing("same"),
    "packages/b/package.json": manifest({ test: "node --test" }, { name: "b" }),
    "packages/b/x.test.js": passing("same"),
  });
  expect(outcomes(await run("test"))).toEqual([
    "passed packages/a/x.test.js: same",
    "passed packages/b/x.test.js: same",
  ]);
});
