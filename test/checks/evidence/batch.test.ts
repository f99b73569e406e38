import { expect, test } from "vitest";
import { ADDS, BROKEN_MATH, feature, HALVES, MATH, makeBench, mathTests, PROJECT, testFile } from "./bench.ts";

test("sixteen independent tasks cost three runs of the suite, and none when judged again", async () => {
  const { entry, judge, checkouts } = await makeBench(PROJECT, { ownCache: true });
  const entries = Array.from({ length: 16 }, (_, n) => entry(feature(`f${n}`), { covers: [`C${n}`] }));
  const { tasks } = await judge(entries);
  expect(entries.map(({ task }) => tasks[task].proved)).toEqual(
    entries.map((_, n) => ({ [`C${n}`]: `test/f${n}.test.js › f${n} doubles` })),
  );
  expect(checkouts).toHaveLength(3);
  expect(await judge(entries)).toMatchObject({ verdict: "green" });
  expect(checkouts).toHaveLength(3);
});

test("a test that passes anyway is pinned on its task, even under the title of another's", async () => {
  const { entry, judge } = await makeBench();
  const idle = { "test/zero.test.js": mathTests('test("a doubles", () => assert.equal(add(0, 0), 0));') };
  expect(await judge([entry(feature("a")), entry(idle), entry(feature("b"))])).toMatchObject({
    verdict: "red",
    culprit: "t2",
  });
});

test("a task gets no credit for the work of one that it depends on", async () => {
  const { entry, judge } = await makeBench();
  const again = { "test/again.test.js": testFile("a", "a", 'test("again", () => assert.equal(a(3), 6));') };
  expect(await judge([entry(feature("a")), entry(again, { depends: ["t1"] })])).toMatchObject({
    verdict: "red",
    culprit: "t2",
  });
});

test("two tasks that pass alone and fail together are left to be split", async () => {
  const { entry, judge } = await makeBench();
  const first = entry({ "src/math.js": MATH.replace("n / 2", "Math.floor(n / 2)") });
  const second = entry({
    "src/quarter.js": 'import { half } from "./math.js";\nexport const quarter = (n) => half(half(n));\n',
    "test/quarter.test.js": testFile("quarter", "quarter", 'test("quarters", () => assert.equal(quarter(1), 0.25));'),
  });
  expect(await judge([first, second])).toMatchObject({ verdict: "red", culprit: undefined });
  expect(await judge([second], { base: first.commit })).toMatchObject({ verdict: "red", culprit: "t2" });
});

test("a task cannot drop what an earlier one in the same batch added", async () => {
  const { entry, judge } = await makeBench();
  const judgement = await judge([
    entry(feature("a")),
    entry({ ...feature("b"), "src/a.js": null, "test/a.test.js": null }),
  ]);
  expect(judgement).toMatchObject({ verdict: "red", culprit: "t2", report: expect.stringContaining("a doubles") });
});

test("the fingerprint follows the diagnostic, and the report stays short", async () => {
  const { entry, judge } = await makeBench();
  const first = await judge([entry({ "src/math.js": BROKEN_MATH })]);
  const shifted = await judge([entry({ "test/math.test.js": `\n\n${mathTests(ADDS, HALVES)}` })]);
  const loud = 'for (let n = 0; n < 50; n++) test("loud " + n, () => { throw new Error("x".repeat(5000)); });';
  const other = await judge([entry({ "test/loud.test.js": mathTests(loud) })]);
  expect(shifted.fingerprint).toBe(first.fingerprint);
  expect(other.fingerprint).not.toBe(first.fingerprint);
  expect(other.report.length).toBeLessThanOrEqual(3000);
  expect(other.report).toMatch(/and \d+ more/);
});
