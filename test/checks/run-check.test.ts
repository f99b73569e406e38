import { expect, test } from "vitest";
import { manifest, outcomes, project } from "./tools/project.ts";

const unverified = (cause) => ({ status: "unverified", cause: expect.stringMatching(cause) });
const tests = `const test = require("node:test");
test("good", () => {});
test("bad", () => { throw new Error("wrong"); });`;

test("an unknown command is judged by its exit code, with the end of its output", async () => {
  const { run } = await project({});
  expect(await run({ command: "echo fine" })).toMatchObject({ status: "passed", tests: undefined, output: "fine" });
  expect((await run({ command: "echo 'sh: 1: optional: not found' >&2" })).status).toBe("passed");
  const result = await run({ command: "seq 200000; exit 3" });
  expect(result).toMatchObject({ status: "failed", output: expect.stringMatching(/199999\n200000$/) });
  expect(result.output.length).toBeLessThanOrEqual(8000);
});

test("a non-zero exit is not a pass, though every test passed", async () => {
  const { run } = await project({ "a.test.js": 'require("node:test")("good", () => {});' });
  expect(await run({ command: "node --test && false" })).toMatchObject({
    status: "failed",
    tests: [{ status: "passed" }],
  });
});

test("a missing tool, a runner that never ran and a timeout cannot verify", async () => {
  const { run } = await project({ "package.json": manifest({ lint: "no-such-linter . || true" }) });
  expect(await run("lint")).toMatchObject(unverified(/`no-such-linter` was not found/));
  expect(await run({ command: "no-such-runner" })).toMatchObject(unverified(/`no-such-runner` was not found/));
  expect(await run({ command: "exit 0; node --test" })).toMatchObject(unverified(/gave no results/));
  expect(await run({ command: "sleep 100", timeoutSeconds: 0.3 })).toMatchObject(
    unverified(/did not end within 0.3 s/),
  );
});

test("watch mode is named at once, with the command that runs once", async () => {
  const { run } = await project({ "package.json": manifest({ test: "jest --watchAll --verbose" }) });
  expect(await run("test")).toMatchObject(unverified(/watch mode.*`npx jest --verbose`/));
});

test("a refused host is named, with the command that allows it", async () => {
  const { run, place } = await project({});
  place.exec = async () => ({
    exitCode: 1,
    timedOut: false,
    durationMs: 1,
    stdout: "",
    stderr: "",
    refusedHosts: ["cdn.example"],
  });
  expect(await run({ command: "make test" })).toMatchObject(unverified(/`slipway allow cdn.example`/));
});

test("an unknown fixer that has to rewrite a file fails", async () => {
  const { run } = await project({ "tidy.sh": "echo tidy > a.txt", "a.txt": "messy\n" });
  const check = { kind: "lint", command: "sh tidy.sh --write" };
  expect(await run(check)).toMatchObject({ status: "failed", errors: [{ file: "a.txt" }] });
  expect((await run(check)).status).toBe("passed");
});

test("reads TAP and JUnit XML from standard output", async () => {
  const { run } = await project({ "a.js": tests });
  for (const tool of ["tap", "junit"]) {
    const result = await run({ command: `node --test-reporter=${tool} a.js || true`, tool });
    expect(result.status).toBe("failed");
    expect(result.tests).toMatchObject([
      { name: expect.stringMatching(/good$/), status: "passed" },
      { name: expect.stringMatching(/bad$/), status: "failed", error: { file: "a.js", line: 3 } },
    ]);
  }
});

test("believes only a report that this run wrote, and leaves the tree as it was", async () => {
  const xml = (name) => `<testsuite><testcase name="${name}" file="a.js"/></testsuite>`;
  const { run, changes } = await project({ "out put/old.xml": xml("stale") });
  const check = { tool: "junit", report: "out put/*.xml" };
  expect(await run({ ...check, command: "true" })).toMatchObject(unverified(/gave no results/));
  expect((await run({ ...check, command: "touch 'out put/old.xml'" })).status).toBe("unverified");
  const fresh = await run({ ...check, command: `echo '${xml("fresh")}' > 'out put/new.xml'` });
  expect([fresh.status, ...outcomes(fresh)]).toEqual(["passed", "passed a.js: fresh"]);
  expect(changes()).toBe("");
});

test("rejects when it is aborted", async () => {
  const { run } = await project({});
  await expect(run({ command: "sleep 100" }, { signal: AbortSignal.timeout(100) })).rejects.toThrow();
});
