import assert from "node:assert/strict";
import { test } from "node:test";
import { shows } from "../src/features/search.js";

test("search matches the title or the author, in any case", () => {
  const finds = (q) => shows({ title: "Emma", author: "Jane Austen" }, new URLSearchParams({ q }));
  assert.deepEqual(["EMMA", "austen", "", "Kim"].map(finds), [true, true, true, false]);
});
