import { query } from "@anthropic-ai/claude-agent-sdk";
import { expect, test } from "vitest";
import { Meter } from "../../src/agents/claude/meter.ts";
import { costOf, LIST_PRICES, priceOf } from "../../src/agents/prices.ts";
import { say, steps, tool } from "../../src/testing/index.ts";
import { harness } from "./claude/support.ts";

const oneForEachPrice = new Map(Object.entries(LIST_PRICES).map(([model, price]) => [JSON.stringify(price), model]));

test.each([...oneForEachPrice.values()])("the list price of %s gives the runtime's own figure", async (model) => {
  const h = await harness((turn) => steps(turn, [tool("Read", { file_path: "/" }), say("Done.")]));
  const env = { ...h.env, CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP: "1" };
  const options = {
    model,
    env,
    cwd: h.cwd,
    tools: ["Read"],
    title: "t",
    settingSources: [],
    permissionMode: "dontAsk",
  };
  const messages = [];
  for await (const message of query({ prompt: "Go.", options })) messages.push(message);

  const used = messages.find(({ type }) => type === "result").modelUsage[model];
  const tokens = {
    ...used,
    cacheReadTokens: used.cacheReadInputTokens,
    cacheWriteTokens: used.cacheCreationInputTokens,
  };
  expect(tokens.cacheReadTokens).toBeGreaterThan(0);
  expect(used).toMatchObject({ costBasis: "list", costUSD: expect.closeTo(costOf(tokens, priceOf(model)), 9) });
});

test.each([
  ["claude-sonnet-4-5-20250929", "claude-sonnet-4-5"],
  ["us.anthropic.claude-opus-4-1-20250805-v1:0", "claude-opus-4-1"],
  ["claude-haiku-4-5@20251001", "claude-haiku-4-5"],
  ["claude-opus-4-6[1m]", "claude-opus-4-6"],
  ["claude-opus-4-0", "claude-opus-4"],
  ["claude-opus-5-9", "none"],
  ["my-claude-opus-5", "none"],
  ["constructor", "none"],
])("%s has the price of %s", (model, listed) => {
  expect(priceOf(model)).toBe(LIST_PRICES[listed]);
});

test("spend that no reply showed, such as compaction, is added at the result", () => {
  const reported = [];
  const meter = new Meter({}, (usage) => reported.push(usage));
  const model = "claude-haiku-4-5";
  meter.observe({ type: "assistant", message: { id: "a", model, usage: { input_tokens: 1e6 } } });
  const used = {
    inputTokens: 3e6,
    outputTokens: 0,
    cacheReadInputTokens: 0,
    cacheCreationInputTokens: 0,
    costUSD: 3.5,
  };
  meter.observe({ type: "result", model_usage_since_last_result: { [model]: used } });
  expect(reported).toMatchObject([
    { calls: 1, inputTokens: 1e6, costUsd: 1 },
    { calls: 0, inputTokens: 2e6, costUsd: 2.5 },
  ]);
});
