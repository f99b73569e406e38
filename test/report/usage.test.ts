import { expect, test } from "vitest";
import { usageReport } from "../../src/report/usage.ts";
import { scratch, writeFiles } from "../support/repo.ts";

const TOKENS = { inputTokens: 1, outputTokens: 10, cacheReadTokens: 100, cacheWriteTokens: 1000, calls: 1 };
const spent = (task, usage) => ({
  type: "spent",
  key: `develop:${task}`,
  role: "developer",
  task,
  usage: { ...TOKENS, costUsd: 0.1, model: "priced", endpoint: "https://one.example", ...usage },
});

function journal(run, events) {
  const first = { type: "run.started", version: 1, charter: { run, source: {}, roles: {} } };
  const lines = [first, ...events].map((event) => `${JSON.stringify({ ...event, at: 0 })}\n`);
  return { [`.slipway/runs/${run}/journal.jsonl`]: lines.join("") };
}

test("usage sums one run or all, counts failed and killed sessions, and keeps unpriced tokens apart", () => {
  const dir = scratch();
  writeFiles(dir, {
    ...journal("first", [
      spent("a"),
      spent("a", { model: "house", costUsd: 0, unpriced: true }),
      { type: "step.failed", key: "develop:a", reason: "Crashed.", passing: true },
      spent("a"),
      { type: "sitting.started", limits: {}, choices: {} },
      spent("a"),
    ]),
    ...journal("second", [{ type: "cost.quoted", quote: { notional: true } }, spent("a"), spent("__proto__")]),
  });

  const first = usageReport(dir, { run: "first" });
  expect(first.summary).toEqual({
    total_sessions: 3,
    total_api_calls: 4,
    total_input_tokens: 4404,
    total_output_tokens: 40,
    total_cache_read_tokens: 400,
    total_cache_write_tokens: 4000,
    total_tokens: 4444,
    unpriced_tokens: 1111,
    estimated_cost_usd: 0.3,
    notional: false,
  });
  expect(first.model_breakdown.house).toMatchObject({ sessions: 1, cost_usd: 0, unpriced_tokens: 1111 });
  expect(Object.keys(usageReport(dir, { run: "second" }).task_breakdown)).toEqual(["a", "__proto__"]);

  const all = usageReport(dir, { all: true });
  expect(all.summary).toMatchObject({ total_sessions: 5, notional: true });
  expect(all.endpoint_breakdown).toMatchObject({ "https://one.example": { calls: 6, total_tokens: 6666 } });
  expect(Object.keys(all.task_breakdown).sort()).toEqual(["first/a", "second/__proto__", "second/a"]);
  expect(() => usageReport(dir, { run: "third" })).toThrow("no run named third");
});
