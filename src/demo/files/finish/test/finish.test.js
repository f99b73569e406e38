import assert from "node:assert/strict";
import { test } from "node:test";
import { finished, routes } from "../src/features/finish.js";

test("finishing a book marks that one alone", () => {
  const books = [{ title: "Emma" }, { title: "Kim" }];
  routes["/finish"](books, new URLSearchParams({ title: "Kim" }));
  assert.deepEqual(finished(books), [{ title: "Kim", read: true }]);
});
