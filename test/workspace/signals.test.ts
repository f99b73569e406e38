import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { abortAfter } from "../../src/workspace/signals.ts";

test("a request's deadline outlives a garbage collection", async () => {
  setFlagsFromString("--expose-gc");
  const signal = abortAfter(200, new AbortController().signal);
  const aborted = once(signal, "abort");
  await setImmediate();
  runInNewContext("gc")();
  await aborted;
  expect(signal.reason.message).toContain("no answer");
});
