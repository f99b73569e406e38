import { expect, test } from "vitest";
import { importsInVain } from "../../../src/checks/evidence/imports.ts";

test.each([
  ["a.test.js", 'import assert from "node:assert"; import sum from "./sum.js"; test("a", () => assert(sum));', false],
  ["a.test.js", 'import assert from "node:assert"; import sum from "./sum.js"; test("a", () => assert(now));', true],
  ["a.test.js", 'const sum = require("./sum.js"); test("a", () => assert(sum()));', false],
  ["a.test.js", 'import sum from "./sum.js" // sum; sum\ntest("a", () => assert(now));', true],
  ["test_a.py", "from sum import total; assert total()", false],
  ["test_a.py", "from sum import total  # total; total\nassert now()", true],
])("a use counts wherever it stands, but not in a comment: %s %j", (path, after, isInVain) => {
  expect(importsInVain({ sources: [{ path: "sum.js" }] }, { path, after })).toBe(isInVain);
});
