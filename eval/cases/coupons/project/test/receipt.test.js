import assert from "node:assert/strict";
import { test } from "node:test";
import { receipt } from "../src/receipt.js";

test("lists goods, shipping and total", () =>
  assert.equal(receipt([{ price: 250, quantity: 2 }]), "Goods: 5.00\nShipping: 4.00\nTotal: 9.00"));
