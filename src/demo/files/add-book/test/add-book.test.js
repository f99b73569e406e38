import assert from "node:assert/strict";
import { test } from "node:test";
import { routes } from "../src/features/add-book.js";

const add = (books, form) => routes["/books"](books, new URLSearchParams(form));

test("a new book goes on the shelf, unread", () => {
  const books = [];
  add(books, { title: "Emma", author: "Jane Austen" });
  assert.deepEqual(books, [{ title: "Emma", author: "Jane Austen", read: false }]);
});

test("a blank title is refused", () => {
  assert.equal(add([], { title: " " }), "A book needs a title.");
});

test("a repeated title is refused", () => {
  assert.match(add([{ title: "Emma" }], { title: "Emma" }), /already/);
});
