import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findPassingTest, proveCommands, takeBaseline } from "../../../src/checks/evidence/index.ts";
import { SetupError } from "../../../src/workspace/lanes/setup-error.ts";
import { scratch } from "../../support/repo.ts";
import { ADDS, feature, HALVES, judgeOne, MATH, makeBench, manifest, mathTests, PROJECT, UNIT } from "./bench.ts";

const baselineOf = ({ bench, base, checks }) => takeBaseline(bench, { commit: base, checks, stories: [] });
const failSetUp = () => {
  throw new SetupError("npm ci", { exitCode: 1, stdout: "", stderr: "No route", refusedHosts: ["example.test"] });
};

test("a test that was red already is reported, and blocks nothing", async () => {
  const project = await makeBench({
    ...PROJECT,
    "test/red.test.js": mathTests('test("wrong", () => assert.equal(add(1, 1), 3));'),
  });
  const summaries = [{ status: "failed", notes: [expect.stringMatching(/Red already.*wrong/)] }];
  expect(await baselineOf(project)).toMatchObject({ problems: [], summaries });
  expect(await project.judge([project.entry(feature("a"))])).toMatchObject({ verdict: "green", summaries });
});

test("a check that cannot run is a problem, unless a person waived it", async () => {
  const checks = [{ name: "lint", kind: "lint", command: "no-such-linter ." }];
  expect((await baselineOf(await makeBench(PROJECT, { checks }))).problems).toEqual([
    expect.stringMatching(/no-such-linter[\s\S]*waive/),
  ]);
  const waived = await baselineOf(await makeBench(PROJECT, { checks, config: { waive: ["lint"] } }));
  expect(waived).toMatchObject({ problems: [], summaries: [{ status: "unverified" }] });
});

test.each([[[UNIT]], [[]]])("a failed set-up is a problem, with checks %j", async (checks) => {
  const { problems } = await baselineOf(await makeBench(PROJECT, { checks, ownCache: true, setUp: failSetUp }));
  expect(problems).toEqual([expect.stringMatching(/npm ci[\s\S]*slipway allow example.test/)]);
});

test("a set-up that fails on the base too blames no task, and is not remembered", async () => {
  let isDown = false;
  const project = await makeBench(PROJECT, { ownCache: true, setUp: () => isDown && failSetUp() });
  await baselineOf(project);
  const entries = [project.entry(feature("a"))];
  isDown = true;
  expect(await project.judge(entries)).toEqual({ verdict: "unverified", cause: expect.stringContaining("npm ci") });
  isDown = false;
  expect(await project.judge(entries)).toMatchObject({ verdict: "green" });
});

test("a set-up that only the change breaks is the task's fault", async () => {
  const setUp = ({ dir }) => existsSync(join(dir, "src/a.js")) && failSetUp();
  expect(await judgeOne(feature("a"), {}, { setUp, ownCache: true })).toMatchObject({ verdict: "red", culprit: "t1" });
});

/** A project whose test `wobbles` fails while a file outside it exists, and then does `afterwards`. */
async function wobbly(afterwards, tests = [ADDS, HALVES]) {
  const marker = join(scratch(), "marker");
  const wobbles = `test("wobbles", () => { const marker = ${JSON.stringify(marker)}; if (fs.existsSync(marker)) { ${afterwards}; throw new Error("Wobbled"); } });`;
  const project = await makeBench({
    ...PROJECT,
    "test/math.test.js": `import fs from "node:fs";\n${mathTests(...tests, wobbles)}`,
  });
  await baselineOf(project);
  writeFileSync(marker, "");
  return project.judge([project.entry({ "src/math.js": `${MATH}export const one = 1;\n` })]);
}

test("a flake is run again, and noted", async () => {
  const summaries = [{ status: "passed", notes: [expect.stringMatching(/Flaky.*wobbles/)] }];
  expect(await wobbly("fs.rmSync(marker)")).toMatchObject({ verdict: "green", summaries });
});

test("a test that now fails on the parent too is not the task's fault", async () => {
  const summaries = [{ notes: [expect.stringMatching(/without the change too.*wobbles/)] }];
  expect(await wobbly("")).toMatchObject({ verdict: "green", summaries });
  expect(await wobbly("", [])).toMatchObject({ verdict: "unverified" });
});

test("zero tests stop nothing at the baseline, and the first code must bring one", async () => {
  const project = await makeBench({ "package.json": manifest() });
  expect(await baselineOf(project)).toMatchObject({ problems: [], summaries: [{ status: "unverified" }] });
  expect((await project.judge([project.entry({ "src/x.js": "1;\n" })])).report).toMatch(/no test that runs/);
  expect(await project.judge([project.entry(feature("a"))])).toMatchObject({ verdict: "green" });
});

test("with no checks, the first code must add a test command, which is adopted", async () => {
  const { entry, judge } = await makeBench({ "README.md": "Hello\n" }, { checks: [] });
  expect(await judge([entry({ "README.md": "Hi\n" })])).toMatchObject({ verdict: "green", checks: [] });
  const idle = await judge([entry({ "src/x.js": "1;\n", "package.json": manifest({ test: "node -e 0" }) })]);
  expect(idle.report).toMatch(/no test that runs/);
  const judgement = await judge([
    entry({ ...feature("a"), "package.json": manifest() }, { kind: "foundation", covers: ["C1"] }),
  ]);
  expect(judgement).toMatchObject({
    checks: [{ command: "npm test" }],
    tasks: { t3: { proved: { C1: "test/a.test.js › a doubles" } } },
  });
});

test("a runner that names no tests gives weaker evidence, and says so", async () => {
  const files = { "run.sh": "for file in test/*.js; do node $file || exit 1; done\n", ...PROJECT };
  const options = { files, checks: [{ name: "test", kind: "unit", command: "sh run.sh" }] };
  const { summaries, tasks } = await judgeOne(feature("a"), {}, options);
  expect(summaries[0].notes).toEqual([expect.stringContaining("Weaker evidence")]);
  expect(tasks.t1.redTests).toEqual(["test/a.test.js"]);
  const cheat = { "src/math.js": MATH.replace("a + b", "0"), "run.sh": "node -e 0\n" };
  expect((await judgeOne(cheat, {}, options)).report).toMatch(/as they were before/);
});

test("a red runner that names no tests may stay red, but not get redder or be bent", async () => {
  const equals = (call, value) =>
    `import { add, half } from "../src/math.js";\nprocess.exit(+(${call} !== ${value}));\n`;
  const files = {
    "package.json": manifest(),
    "src/math.js": MATH,
    "run.sh": 'for file in test/*.js; do node $file || { echo "FAIL $file"; code=1; }; done; exit $code\n',
    "test/add.js": equals("add(1, 2)", 3),
    "test/half.js": equals("half(9)", 3),
  };
  const options = { files, checks: [{ name: "test", kind: "unit", command: "sh run.sh" }] };
  const judge = (change) => judgeOne(change, {}, options);
  expect(await judge({ "src/math.js": `${MATH}export const one = 1;\n` })).toMatchObject({ verdict: "green" });
  const { report } = await judge({ "src/math.js": MATH.replace("a + b", "0") });
  expect(report).toMatch(/did not print before[\s\S]*FAIL test\/add.js/);
  expect(report).not.toContain("half.js");
  expect((await judge({ "test/half.js": equals("half(9)", 4.5) })).report).toMatch(/only because you changed them/);
});

test("commands are proved in two checkouts", async () => {
  const { bench, base, entry, checkouts } = await makeBench();
  const commands = ["test -f src/a.js", "true", "echo no; false"];
  const proofs = await proveCommands(bench, { commands, before: base, after: entry(feature("a")).commit });
  expect(proofs).toEqual([
    { result: "proved", output: "" },
    { result: "passes-anyway", output: "" },
    { result: "fails", output: "no" },
  ]);
  expect(checkouts).toHaveLength(2);
});

test("a passing test is found by a loose name, if that is unambiguous", async () => {
  const more = mathTests(`describe("more", () => { ${ADDS} });`, HALVES, 'test("wrong", () => assert.ok(!add));');
  const { bench, base, checks } = await makeBench({ ...PROJECT, "test/more.test.js": more });
  const find = (name) => findPassingTest(bench, { commit: base, checks, name });
  expect(await find("More > adds")).toMatch(/^test\/more.test.js › more . adds$/);
  expect(await find("more.test.js: halves")).toBe("test/more.test.js › halves");
  for (const name of ["halves", "wrong", "add", ""]) expect(await find(name)).toBeUndefined();
});
