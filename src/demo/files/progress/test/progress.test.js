import assert from "node:assert/strict";
import { test } from "node:test";
import { percentRead } from "../src/features/progress.js";

test("progress is the share of books that are finished", () => {
  assert.equal(percentRead([{ read: true }, { read: false }, { read: false }]), 33);
});

test("an empty shelf is 0% read", () => {
  assert.equal(percentRead([]), 0);
});
