import { once } from "node:events";
import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { deadline } from "../../src/workspace/deadline.ts";
import { spawnOwned } from "../../src/workspace/processes.ts";
import { collectOutput } from "../../src/workspace/processes-output.ts";

test("a deadline counts time awake, and starts again on reset", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const expire = vi.fn();
  const limit = deadline(10_000, expire);
  vi.setSystemTime(Date.now() + 7_200_000);
  vi.advanceTimersByTime(9_000);
  limit.reset();
  vi.advanceTimersByTime(9_999);
  expect(expire).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  limit.cancel();
  limit.reset();
  vi.advanceTimersByTime(60_000);
  expect(expire).toHaveBeenCalledOnce();
});

test("a program that cannot start still ends", async () => {
  expect(await spawnOwned("/absent", [], { env: {} }).exited).toBeGreaterThan(125);
  expect(await spawnOwned("true", [], { env: {}, cwd: "/absent" }).exited).toBeUndefined();
});

test("output keeps its start and end, however it is cut into chunks", async () => {
  const half = 512 * 1024;
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 700_000 })), {
    maxLength: 8,
  });
  const property = fc.asyncProperty(sizes, async (lengths) => {
    const chunks = lengths.map((length, index) => String(index).repeat(length));
    const stream = Readable.from(chunks.map((chunk) => Buffer.from(chunk)));
    const read = collectOutput(stream);
    await once(stream, "end");
    const all = chunks.join("");
    const cut = `${all.slice(0, half)}\n[… ${all.length - 2 * half} bytes left out …]\n${all.slice(-half)}`;
    return read() === (all.length > 2 * half ? cut : all);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
