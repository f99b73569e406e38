import assert from "node:assert/strict";
import { test } from "node:test";
import { toSeconds } from "./src/duration.js";

test("adds the parts", () => assert.deepEqual(["1h30m", "1h1m1s", "2h5s"].map(toSeconds), [5400, 3661, 7205]));
test("keeps single units", () => assert.deepEqual(["0s", "90m"].map(toSeconds), [0, 5400]));
test("refuses empty text", () => assert.throws(() => toSeconds(""), RangeError));
test("refuses stray text and the wrong order", () => {
  for (const text of ["1h30", "x1h", "-5m", "30m1h"]) assert.throws(() => toSeconds(text), RangeError);
});
