import assert from "node:assert/strict";
import { test } from "node:test";
import { page } from "../src/page.js";

test("the page lists each book, as text", () => {
  const html = page([{ title: "<b>Emma</b>", author: "Jane Austen" }], [], new URLSearchParams());
  assert.match(html, /Emma.*Jane Austen/);
  assert.doesNotMatch(html, /<b>/);
});
