import assert from "node:assert/strict";
import { test } from "node:test";
import { toCsv } from "./src/contacts.js";

const HEADER = "name,email,note\r\n";

test("has a header with no contacts", () => assert.equal(toCsv([]), HEADER));
test("sorts, and leaves missing fields empty", () =>
  assert.equal(toCsv([{ name: "B" }, { name: "a", note: "x y" }]), `${HEADER}a,,x y\r\nB,,\r\n`));
test("quotes commas and quotes", () =>
  assert.equal(toCsv([{ name: "a,b", note: 'say "hi"' }]), `${HEADER}"a,b",,"say ""hi"""\r\n`));
test("quotes line breaks", () => assert.equal(toCsv([{ name: "a", note: "x\r\ny" }]), `${HEADER}a,,"x\r\ny"\r\n`));
test("leaves its argument alone", () => {
  const contacts = [{ name: "b" }, { name: "a" }];
  toCsv(contacts);
  assert.deepEqual(contacts, [{ name: "b" }, { name: "a" }]);
});
