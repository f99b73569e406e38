import { expect, test } from "vitest";
import {
  ADDS,
  feature,
  HALVES,
  judgeOne,
  MATH,
  makeBench,
  manifest,
  mathTests,
  NPM_TEST,
  PROJECT,
  testFile,
} from "./bench.ts";

const withTests = (...tests) => ({ "test/math.test.js": mathTests(...tests) });
const OLD = PROJECT["test/math.test.js"];

test.each([
  ["renames a test", withTests(ADDS.replace("adds", "sums two numbers"), HALVES)],
  ["wraps tests in a suite", withTests('describe("math", () => {', ADDS, HALVES, "});")],
  ["moves a test to another file", { ...withTests(HALVES), "test/add.test.js": mathTests(ADDS) }],
  ["moves a test file", { "test/math.test.js": null, "test/sums.test.js": OLD }],
  [
    "reformats a test",
    { "test/math.test.js": OLD.replaceAll('"', "'").replaceAll(";", "").replace("(1, 2), 3", "(1, 2),\n 3,\n") },
  ],
  [
    "folds assertions into a table",
    withTests(
      'test("adds", () => {\n for (const [a, b, c] of [[1, 2, 3], [-1, 1, 0]]) assert.equal(add(a, b), c);\n});',
      HALVES,
    ),
  ],
  ["rewrites code under the same tests", { "src/math.js": MATH.replace("n / 2", "n * 0.5") }],
  [
    "moves a module",
    { "src/math.js": null, "src/sums.js": MATH, "test/math.test.js": OLD.replace("math.js", "sums.js") },
  ],
  [
    "renames a function",
    { "src/math.js": MATH.replace("add", "sum"), "test/math.test.js": OLD.replace(/\badd\b/g, "sum") },
  ],
  ["changes only docs", { "README.md": "# Math\n" }],
])("lands a change that %s, with no declaration", async (_, change) => {
  expect(await judgeOne(change)).toMatchObject({ verdict: "green", tasks: { t1: { exceptions: [], redTests: [] } } });
});

test("an addition to an old test file is red, then green", async () => {
  const change = {
    "src/math.js": `${MATH}export const neg = (n) => -n;\n`,
    "test/math.test.js": testFile(
      "math",
      "add, half, neg",
      ADDS,
      HALVES,
      'test("negates", () => assert.equal(neg(1), -1));',
    ),
  };
  const { tasks, summaries } = await judgeOne(change, { covers: ["C1"] });
  const negates = "test/math.test.js › negates";
  expect(tasks.t1).toEqual({
    redTests: [negates],
    proved: { C1: negates },
    exceptions: [],
    changedTests: ["test/math.test.js"],
    notes: [],
  });
  expect(summaries).toMatchObject([{ status: "passed", counts: { passed: 3, failed: 0, skipped: 0 } }]);
});

test("a new test script lands", async () => {
  const change = {
    ...feature("twice"),
    "package.json": manifest({ test: "node --test test/", "test:watch": "node --test --watch" }),
  };
  change["package.json"] = change["package.json"].replace("test/", "test/*.js");
  expect(await judgeOne(change, {}, { checks: [NPM_TEST] })).toMatchObject({ verdict: "green" });
});

test("a change of behaviour waits for a reviewer, and then lands", async () => {
  const { entry, judge, checkouts } = await makeBench();
  const change = {
    "src/math.js": MATH.replace("n / 2", "String(n / 2)"),
    ...withTests(ADDS, HALVES.replace("4", '"4"')),
  };
  const task = entry(change, {
    covers: ["C1"],
    testChanges: [
      { test: "halves", reason: "It gives text now" },
      { test: "idle", reason: "x" },
    ],
  });
  const exceptions = [
    { kind: "test", test: "halves", reason: "It gives text now", covers: ["test/math.test.js › halves"] },
  ];
  expect(await judge([task])).toEqual({ verdict: "exceptions", culprit: "t1", exceptions });

  const runs = checkouts.length;
  const { tasks } = await judge([{ ...task, accepted: exceptions }]);
  expect(tasks.t1).toMatchObject({ exceptions, proved: { C1: "test/math.test.js › halves" } });
  expect(checkouts).toHaveLength(runs);
});

test("updated snapshots are declared with one glob", async () => {
  const snapshot = 'test("looks right", () => assert.equal(String(half(8)), readFileSync("test/half.snap", "utf8")));';
  const files = {
    ...PROJECT,
    "test/half.snap": "4",
    "test/math.test.js": `import { readFileSync } from "node:fs";\n${mathTests(snapshot)}`,
  };
  const change = { "src/math.js": MATH.replace("n / 2", "(n / 2).toFixed(1)"), "test/half.snap": "4.0" };
  const judgement = await judgeOne(change, { testChanges: [{ test: "*.snap", reason: "New format" }] }, { files });
  expect(judgement.exceptions).toMatchObject([{ test: "*.snap", covers: ["test/math.test.js › looks right"] }]);
});

test("a test that cannot be red needs a test task, or a reason", async () => {
  const { entry, judge } = await makeBench();
  const task = entry(withTests(ADDS, HALVES, 'test("zero", () => assert.equal(add(0, 0), 0));'), { covers: ["C1"] });
  expect(await judge([{ ...task, kind: "test" }])).toMatchObject({ verdict: "green", tasks: { t1: { proved: {} } } });
  expect(await judge([{ ...task, noRedReason: "It pins old behaviour" }])).toMatchObject({
    exceptions: [{ kind: "no-red" }],
  });
});

test("code with no test lands, and proves nothing", async () => {
  const { tasks } = await judgeOne({ "src/x.js": "export const x = 1;\n" }, { covers: ["C1"] });
  expect(tasks.t1.proved).toEqual({});
  expect(tasks.t1.notes).toEqual([expect.stringContaining("adds no test")]);
});

test("a criterion is proved only by a red test that is linked to it and asserts", async () => {
  const change = {
    "src/twice.js": "export const twice = (n) => n * 2;\n",
    "test/twice.test.js": testFile(
      "twice",
      "twice",
      'test("C1: doubles", () => assert.equal(twice(2), 4));',
      'test("keeps zero", () => assert.equal(twice(0), 0));',
      'test("C4 runs", () => { twice(1); });',
    ),
  };
  const proofs = [
    { criterion: "C2", test: "twice.test.js > Keeps zero" },
    { criterion: "C3", test: "adds" },
  ];
  const { tasks } = await judgeOne(change, { covers: ["C1", "C2", "C3", "C4", "C10"], proofs });
  expect(tasks.t1.proved).toEqual({ C1: "test/twice.test.js › C1: doubles", C2: "test/twice.test.js › keeps zero" });
});

test("a person may remove a test, which is reported, but may not break one", async () => {
  const removed = await judgeOne(withTests(HALVES), { kind: "person" });
  expect(removed).toMatchObject({
    verdict: "green",
    tasks: { t1: { exceptions: [{ covers: ["test/math.test.js › adds"] }] } },
  });
  expect(await judgeOne({ "src/math.js": "" }, { kind: "person" })).toMatchObject({ verdict: "red" });
});
