import assert from "node:assert/strict";
import { test } from "node:test";
import { byName } from "../src/contacts.js";

test("sorts by name", () => assert.equal(byName([{ name: "b" }, { name: "a" }])[0].name, "a"));
