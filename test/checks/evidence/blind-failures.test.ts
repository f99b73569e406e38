import { expect, test } from "vitest";
import { newFailures } from "../../../src/checks/evidence/blind-failures.ts";
import { OUTPUT_LIMIT } from "../../../src/checks/run-check.ts";
import { tail } from "../../../src/core/text.ts";

test.each([
  ["1 failed", "✓ locks after 5 failed attempts\n1 failed"],
  ["not ok 1 adds\n# fail 1", "not ok 1 adds\nok 2 fails on nothing\n# fail 1"],
  ["Passed: 12 Failed: 1", "Passed: 13 Failed: 1"],
  ["passed 12 failed 1", "passed 13 failed 1"],
])("a new passing test is no new failure: %j, then %j", (before, after) => {
  expect(newFailures(before, after)).toEqual([]);
});

test.each(["Passed: 12 Failed: N", "PASS: 12 FAIL: N", "✓ 12 passed, N failed", "N failed 12 passed", "# fail N"])(
  "a higher count is seen in %j",
  (line) => {
    expect(newFailures(line.replace("N", "1"), line.replace("N", "2"))).toEqual([
      "It counts 2 failures, and counted 1 before.",
    ]);
  },
);

test("old failures that come into view in a long output are not new", () => {
  const outputOf = (...names) =>
    tail(names.map((name) => "FAIL ".concat(name, "\n", "detail\n".repeat(450))).join(""), OUTPUT_LIMIT);
  const before = outputOf("ant", "bee", "cow", "dog");
  expect(newFailures(before, outputOf("ant", "bee", "cow"))).toEqual([]);
  expect(newFailures(before, outputOf("ant", "bee", "cow", "dog", "elk"))).toEqual(["FAIL elk"]);
});
