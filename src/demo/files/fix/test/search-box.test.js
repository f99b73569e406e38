import assert from "node:assert/strict";
import { test } from "node:test";
import { panel } from "../src/features/search.js";

test("the search box shows markup as text", () => {
  assert.doesNotMatch(panel([], new URLSearchParams({ q: '"><script>' })), /<script>/);
});
