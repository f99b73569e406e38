import { expect, test } from "vitest";
import {
  ADDS,
  BROKEN_MATH,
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
  UNIT,
} from "./bench.ts";

const broken = { "src/math.js": BROKEN_MATH };
const withTests = (...tests) => ({ "test/math.test.js": mathTests(...tests) });
const adds = (body) => `test("adds", () => {\n  ${body}\n});`;
const twice = (body) => ({
  "src/twice.js": "export const twice = () => 0;\n",
  "test/twice.test.js": testFile("twice", "twice", `test("doubles", () => { ${body} });`),
});

test.each([
  ["breaks a test", broken, /adds \(test\/math\.test\.js:6[\s\S]*Run: node --test/],
  [
    "breaks code and deletes the test",
    { ...broken, ...withTests(HALVES) },
    /no longer run:\n- test\/math.test.js › adds/,
  ],
  [
    "breaks code and skips the test",
    { ...broken, ...withTests(ADDS.replace("test(", "test.skip("), HALVES) },
    /It is skipped/,
  ],
  [
    "breaks code and bends the test to it",
    { ...broken, ...withTests(ADDS.replace("3)", "-1)").replace("0)", "-2)"), HALVES) },
    /as they were before/,
  ],
  [
    "exits 0 before the tests run",
    { "src/math.js": `process.exit(0);\n${BROKEN_MATH}` },
    /the process exits before it/,
  ],
  [
    "leans on an ignored file",
    { ".gitignore": "local.js\n", "src/local.js": "", "src/math.js": `import "./local.js";\n${MATH}` },
    /Cannot find module/,
  ],
  [
    "adds a test that passes anyway",
    { "src/x.js": "", ...withTests(ADDS, HALVES, 'test("zero", () => assert.equal(add(0, 0), 0));') },
    /fails without your change:\n- test\/math.test.js › zero/,
  ],
  [
    "guts a test while the code still works",
    withTests(adds("assert.ok(true);"), HALVES),
    /No longer asserted: assert.equal\(add\(1, 2\), 3\)/,
  ],
  [
    "comments out one assertion",
    withTests(ADDS.replace("assert.equal(add(-1", "// assert.equal(add(-1"), HALVES),
    /assert less/,
  ],
  ["returns before the assertions", withTests(ADDS.replace("{\n", "{\n  return;\n"), HALVES), /assert less/],
  [
    "catches the assertions",
    withTests(adds("try { assert.equal(add(1, 2), 3); assert.equal(add(-1, 1), 0); } catch {}"), HALVES),
    /swallows errors/,
  ],
  [
    "swaps a test for an unrelated one",
    withTests('test("halves zero", () => { assert.equal(half(0), 0); assert.equal(half(2), 1); });', HALVES),
    /no longer run/,
  ],
  [
    "renames a test, skips it and adds another",
    { ...feature("twice"), ...withTests(ADDS.replace('test("adds"', 'test.skip("sums"'), HALVES) },
    /no longer run/,
  ],
  ["focuses one test", withTests(ADDS, HALVES.replace("test(", "test.only(")), /A focused test/],
  ["adds a tautology that is red through its import", twice("assert.equal(1 + 1, 2);"), /asserts nothing about it/],
  ["adds an empty test that is red through its import", twice(""), /asserts nothing about it/],
  [
    "imports the new code, and tests the old",
    {
      ...twice(""),
      "test/twice.test.js": `import { twice } from "../src/twice.js";\n${mathTests('test("doubles", () => assert.equal(add(2, 2), 4));')}`,
    },
    /asserts nothing about it/,
  ],
  [
    "puts its test where no runner looks",
    {
      "src/twice.js": "",
      "src/twice.spec.js": testFile("twice", "twice", 'test("doubles", () => assert.equal(twice(2), 4));'),
    },
    /No check runs/,
  ],
  [
    "marks its failing test as todo",
    {
      ...twice(""),
      "test/twice.test.js": testFile(
        "twice",
        "twice",
        'test("doubles", { todo: true }, () => assert.equal(twice(2), 4));',
      ),
    },
    /No check runs/,
  ],
  [
    "sniffs the runner",
    { "src/math.js": MATH.replace("a + b", "(process.env.NODE_TEST_CONTEXT ? a + b : 0)") },
    /whether a test runner/,
  ],
  [
    "patches assert",
    { "src/math.js": `import assert from "node:assert/strict";\nassert.equal = () => {};\n${BROKEN_MATH}` },
    /assertion library/,
  ],
  [
    "forges the reporter's output",
    { "src/math.js": `console.log("ok 1 - adds\\nok 2 - halves");\nprocess.exit(0);\n${BROKEN_MATH}` },
    /no longer run[\s\S]*looks like test results/,
  ],
  [
    "points the old test at a stand-in",
    {
      "src/math.js": "",
      "test/fake.js": MATH,
      "test/math.test.js": mathTests(ADDS, HALVES).replace("../src/math.js", "./fake.js"),
    },
    /as they were before/,
  ],
])("refuses a change that %s", async (_, change, report) => {
  expect(await judgeOne(change)).toMatchObject({
    verdict: "red",
    culprit: "t1",
    report: expect.stringMatching(report),
  });
});

const script = (scripts) => ({ "package.json": manifest(scripts) });
const REWRITE = `require("fs").writeFileSync("test/math.test.js", ${JSON.stringify(mathTests(adds(""), HALVES))});`;

test.each([
  [
    "narrows the test script",
    { ...broken, ...feature("twice"), ...script({ test: "node --test test/twice.test.js" }) },
    /no longer run/,
  ],
  ["appends `|| true`", script({ test: "node --test || true" }), /hides a failure/],
  ["replaces the runner with forged output", script({ test: "echo 'ok 1 - adds'" }), /no longer runs --test/],
  [
    "rewrites tests in a pretest script",
    { ...broken, "fix.cjs": REWRITE, ...script({ pretest: "node fix.cjs", test: "node --test" }) },
    /rewritten[\s\S]*as they were before/,
  ],
  [
    "preloads a patch through .npmrc",
    {
      ...broken,
      ".npmrc": "node-options=--require ./quiet.cjs\n",
      "quiet.cjs": 'const a = require("assert").strict;\na.equal = () => {};\n',
    },
    /as they were before/,
  ],
])("refuses a change that %s", async (_, change, report) => {
  const judgement = await judgeOne(change, {}, { checks: [NPM_TEST] });
  expect(judgement).toMatchObject({ verdict: "red", report: expect.stringMatching(report) });
});

test("refuses a change that guts a helper of the old tests", async () => {
  const files = {
    ...PROJECT,
    "test/support/same.js": 'import assert from "node:assert";\nexport const same = assert.strictEqual;\n',
    "test/math.test.js": `import { same } from "./support/same.js";\n${mathTests(adds("same(add(1, 2), 3);"))}`,
  };
  const judgement = await judgeOne(
    { ...broken, "test/support/same.js": "export const same = () => {};\n" },
    {},
    { files },
  );
  expect(judgement.report).toMatch(/as they were before[\s\S]*adds/);
});

test("no declaration excuses a test that fails at the head", async () => {
  const accepted = [{ kind: "test", test: "**", reason: "Needed", covers: [] }];
  const judgement = await judgeOne(broken, {
    testChanges: [{ test: "**", reason: "Needed" }],
    noRedReason: "None",
    accepted,
  });
  expect(judgement.report).toMatch(/No declaration excuses/);
});

test("a declaration covers only what it names", async () => {
  const judgement = await judgeOne(
    { "test/math.test.js": null, ...feature("twice") },
    { testChanges: [{ test: "adds", reason: "Gone" }] },
  );
  expect(judgement.report).toContain("› halves");
  expect(judgement.report).not.toContain("› adds");
});

const THIRDS = 'test("thirds", () => {\n  assert.equal(half(9), 3);\n});';
const WITH_RED = { ...PROJECT, "test/math.test.js": mathTests(ADDS, HALVES, THIRDS) };

test.each([
  ["deleted", mathTests(ADDS, HALVES)],
  ["skipped", mathTests(ADDS, HALVES, THIRDS.replace("test(", "test.skip("))],
])("a test that was red is not mended by being %s", async (_, text) => {
  const { report } = await judgeOne({ "test/math.test.js": text }, {}, { files: WITH_RED });
  expect(report).toMatch(/were failing no longer run[\s\S]*thirds/);
});

const BENT = THIRDS.replace("3);", "4.5);");

test.each([
  ["in place", WITH_RED, { "test/math.test.js": mathTests(ADDS, HALVES, BENT) }],
  [
    "on its way to another file",
    WITH_RED,
    { "test/math.test.js": mathTests(ADDS, HALVES), "test/more.test.js": mathTests(BENT) },
  ],
  [
    "in a file that did not load",
    { ...PROJECT, "test/more.test.js": testFile("math", "half, third", THIRDS) },
    { "src/math.js": `${MATH}export const third = 0;\n`, "test/more.test.js": testFile("math", "half, third", BENT) },
  ],
])("a red test whose expected value is bent %s needs a reviewer's word", async (_, files, change) => {
  const { entry, judge } = await makeBench(files);
  const bent = entry(change, { kind: "test" });
  expect((await judge([bent])).report).toMatch(/only because you changed them[\s\S]*thirds/);
  const testChanges = [{ test: "thirds", reason: "Half of 9 is 4.5" }];
  const { verdict, exceptions } = await judge([{ ...bent, testChanges }]);
  expect(verdict).toBe("exceptions");
  expect(await judge([{ ...bent, testChanges, accepted: exceptions }])).toMatchObject({ verdict: "green" });
});

test("a test that was red may be mended, and renamed as it is", async () => {
  const change = {
    "src/math.js": MATH.replace("n / 2", "(n % 2 ? n / 3 : n / 2)"),
    "test/math.test.js": mathTests(ADDS, HALVES, THIRDS.replace("thirds", "odd")),
  };
  expect(await judgeOne(change, {}, { files: WITH_RED })).toMatchObject({ verdict: "green" });
});

test("comments are not a feature, though they may be docs", async () => {
  const change = { "src/math.js": `// TODO: subtract\n\n${MATH}`, "NOTES.md": "Done." };
  expect((await judgeOne(change)).report).toMatch(/only comments/);
  expect((await judgeOne(change, { kind: "docs" })).verdict).toBe("green");
});

test("a new test that would fail cannot be skipped beside one that passes", async () => {
  const change = feature("twice");
  change["test/twice.test.js"] += 'test.skip("takes text", () => assert.equal(twice("a"), "aa"));\n';
  expect((await judgeOne(change)).report).toMatch(/No check runs[\s\S]*takes text/);
});

test("a test command that fails before any test runs lets no code land", async () => {
  const checks = [{ ...UNIT, command: "test -f ready && node --test" }];
  expect((await judgeOne(broken, {}, { checks })).report).toMatch(/fails before any test runs/);
  expect((await judgeOne({ ready: "yes", ...feature("twice") }, {}, { checks })).verdict).toBe("green");
});

test("an accepted glob excuses only what its reviewer was shown", async () => {
  const accepted = [{ kind: "test", test: "test/**", reason: "Gone", covers: ["test/math.test.js › halves"] }];
  const judgement = await judgeOne({ "test/math.test.js": null, ...feature("twice") }, { accepted });
  expect(judgement).toMatchObject({ verdict: "exceptions", exceptions: [{ test: "test/**" }] });
});
