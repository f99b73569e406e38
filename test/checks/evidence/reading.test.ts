import fc from "fast-check";
import { expect, test } from "vitest";
import { RULES } from "../../../src/checks/evidence/faults.ts";
import { fingerprintOf, reportOf } from "../../../src/checks/evidence/report.ts";
import { readCases } from "../../../src/checks/evidence/test-cases.ts";
import { isTestPath } from "../../../src/checks/evidence/test-files.ts";
import { without } from "../../../src/checks/evidence/test-names.ts";

const SEEDED = { seed: 1, numRuns: 200 };

test("tests are told from the product", () => {
  const tests = [
    "test/a.js",
    "src/a.test.tsx",
    "a/__snapshots__/a.snap",
    "pkg/test_a.py",
    "a_test.go",
    "a/testdata/x.json",
    "tests/a.rs",
  ];
  const product = [
    "src/contest.js",
    "src/test-names.ts",
    "src/api-spec.ts",
    "app/tests/[id]/page.tsx",
    "src/testing/model.ts",
    "src/lib.rs",
  ];
  expect([...tests, ...product].filter(isTestPath)).toEqual(tests);
});

test.each([
  [
    "a.test.ts",
    'it("a (b", async () => { expect(f(/"\\)/)).toBe(1); expect(true).toBe(true); }); // it("no", () => {})',
    "a (b",
  ],
  ["a.test.js", 'test.each([[1]])("n %i", (n) => { assert.equal(n, n); assert.ok(f(n)); });', undefined],
  [
    "test_a.py",
    "class T:\n    def test_a(self):\n        assert True\n\n        assert f(1) == 2\n\n    def other(self):\n        assert g()\n",
    "test_a",
  ],
  ["a.rs", "fn no() { assert!(g()); }\n#[tokio::test]\nasync fn a() { assert_eq!(1, 1); assert!(f::<'a>()); }", "a"],
])("reads a test of %s, with one assertion that can fail and one that cannot", (file, text, title) => {
  expect(readCases(file, text)).toMatchObject([{ title, assertions: [expect.stringContaining("f ")], tautologies: 1 }]);
});

test("reads a Go test", () => {
  const text = 'func TestMain(m *testing.M) {}\nfunc TestA(t *testing.T) {\n\tif f() != 1 {\n\t\tt.Fatal("no")\n\t}\n}';
  expect(readCases("a_test.go", text)).toMatchObject([
    { title: "TestA", assertions: [expect.any(String)], calls: ["f"] },
  ]);
});

test("any text can be read, and a test before it is still found", () => {
  const piece = fc.constantFrom("test", "(", ")", "{", "}", '"', "`", "/", "*", ".", "each", "assert", "\n", " ", "\\");
  const property = fc.property(fc.array(piece, { maxLength: 60 }), (pieces) => {
    const [first] = readCases("a.test.js", `test("a", () => assert.ok(f()));\n${pieces.join("")}`);
    expect(first).toMatchObject({ title: "a", calls: ["f"] });
  });
  fc.assert(property, SEEDED);
});

test("each old item excuses one new item", () => {
  const list = fc.array(fc.constantFrom("a", "b", "c"));
  const property = fc.property(list, list, (old, more) => {
    expect(without([...more, ...old], old, String).sort()).toEqual(more.toSorted());
  });
  fc.assert(property, SEEDED);
});

test("a report is bounded, whatever the faults", () => {
  const text = fc.nat(2000).map((length) => "word\n".repeat(length));
  const problem = fc.record({ message: text });
  const fault = fc.record({ rule: fc.constantFrom(...Object.keys(RULES)), subject: text, command: text, problem });
  fc.assert(
    fc.property(fc.array(fault, { minLength: 1 }), (faults) => reportOf(faults).length <= 3000),
    SEEDED,
  );
});

test("a fingerprint ignores folders, times, hashes and positions, but not values", () => {
  const of = (message) => fingerprintOf([{ rule: "failing-test", subject: "a", problem: { message } }]);
  expect(of("1 !== 2 at /tmp/x/a.js:3:1 after 12 ms in 3fa9c01")).toBe(
    of("1 !== 2 at /tmp/y/a.js:9:4 after 7 ms in 0b1e2d3"),
  );
  expect(of("1 !== 2")).not.toBe(of("1 !== 3"));
});

test("huge and unclosed strings are read in one pass", () => {
  for (const text of [`"${"x".repeat(1e6)}"`, `\`${"\\n".repeat(5e5)}`, `'${"\\'".repeat(1e5)}`]) {
    expect(readCases("a.test.js", `${text}\ntest("a", () => f());`)).toMatchObject([{ title: "a" }]);
  }
});
