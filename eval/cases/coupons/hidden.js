import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "./src/cart.js";
import { receipt } from "./src/receipt.js";

const worth = (price) => [{ price, quantity: 1 }];

test("rounds the discount down, in any letter case", () => assert.equal(total(worth(1999), "save10"), 2200));
test("never takes off more than the goods", () => assert.equal(total(worth(300), "FIVE"), 400));
test("charges shipping by the discounted price", () =>
  assert.deepEqual([total(worth(5499), "FIVE"), total(worth(5500), "FIVE")], [5399, 5000]));
test("refuses an unknown code", () => {
  for (const code of ["NOPE", "constructor"]) assert.throws(() => total(worth(100), code), RangeError);
});
test("shows the discount on the receipt", () =>
  assert.equal(receipt(worth(5000), "SAVE10"), "Goods: 50.00\nDiscount: -5.00\nShipping: 4.00\nTotal: 49.00"));
test("changes nothing without a coupon", () =>
  assert.equal(receipt(worth(5000)), "Goods: 50.00\nShipping: 0.00\nTotal: 50.00"));
