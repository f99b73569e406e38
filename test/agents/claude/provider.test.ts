import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { OUTPUTS } from "../../../src/agents/outputs.ts";
import { answer, apiError, bash, edit, read, say, steps, tool, write } from "../../../src/testing/index.ts";
import { failure, harness, openLane, sum } from "./support.ts";

const done = answer({ summary: "done" });

test("an agent works with real tools and gives a typed answer", async () => {
  const work = [[say("Starting.\n\u001b[2J"), write("a.txt", "one")], read("a.txt"), edit("a.txt", "one", "two")];
  const h = await harness((turn) => steps(turn, [...work, bash("cat a.txt; echo $CONFINED"), done]), {
    env: { ANTHROPIC_CUSTOM_HEADERS: "x-team: blue" },
  });
  const task = "tâche 100%\r\nx-other: no";
  const result = await h.run({ task });

  expect(result).toMatchObject({ output: { summary: "done" }, turns: 5 });
  expect(readFileSync(join(h.cwd, "a.txt"), "utf8")).toBe("two");
  expect(h.model.requests).toHaveLength(5);
  const last = h.model.requests.at(-1);
  expect(last).toMatchObject({ role: "developer", task, results: [{ text: "twoyes" }], headers: { "x-team": "blue" } });
  expect(last.headers["x-other"]).toBeUndefined();
  expect(h.events.flatMap((event) => event.text ?? []).slice(0, 2)).toEqual(["Starting. [2J", "Write a.txt"]);
});

test("tools and system prompt are the same bytes in every task and folder, so a second session reads the cache", async () => {
  const h = await harness(() => answer({ outcome: "done", summary: "done" }));
  await h.run({ task: "a", schema: OUTPUTS.work });
  await h.run({ task: "b", schema: OUTPUTS.work, prompt: "Another job altogether.", ...openLane() });

  const [first, second] = h.model.requests;
  expect(JSON.stringify([second.body.tools, second.body.system])).toBe(
    JSON.stringify([first.body.tools, first.body.system]),
  );
  expect(first.tools.toSorted()).toEqual(["Bash", "Edit", "Read", "StructuredOutput", "Write"]);
  expect(first.usage.cache_creation_input_tokens + first.usage.input_tokens).toBeLessThan(2000);
  expect(second.usage.cache_creation_input_tokens + second.usage.input_tokens).toBeLessThan(50);
});

test("a resumed session goes on in another folder, and its earlier spend is not counted again", async () => {
  const h = await harness((turn) => (turn.round === 0 ? done : steps(turn, [bash("pwd"), done])));
  const first = await h.run();
  const other = openLane();
  const second = await h.run({ resume: h.session(), prompt: "Mend it.", ...other });

  expect(h.model.requests.at(-1)).toMatchObject({ round: 1, step: 1, results: [{ text: other.cwd }] });
  expect([first.turns, second.turns]).toEqual([1, 2]);
  for (const [ours, servers] of [
    ["outputTokens", "output_tokens"],
    ["cacheReadTokens", "cache_read_input_tokens"],
    ["cacheWriteTokens", "cache_creation_input_tokens"],
  ]) {
    expect(sum(h.usage(), (usage) => usage[ours])).toBe(sum(h.model.requests, ({ usage }) => usage[servers]));
  }
  expect(sum(h.usage(), (usage) => usage.costUsd)).toBeCloseTo(first.costUsd + second.costUsd, 9);
  expect(second.costUsd).toBeLessThan(first.costUsd);
});

test("a session that is missing or too long asks for a fresh one", async () => {
  const h = await harness(() => apiError(400, { message: "prompt is too long: 300000 tokens > 200000 maximum" }));
  expect(await failure(h.run({ resume: crypto.randomUUID() }))).toMatchObject({ kind: "context" });
  expect(await failure(h.run({ resume: "not an id" }))).toMatchObject({ kind: "context" });
  expect(h.model.requests).toHaveLength(0);
  expect(await failure(h.run())).toMatchObject({ kind: "context" });
});

test("a resumed session that has grown too long asks for a fresh one", async () => {
  const tooLong = apiError(400, { message: "prompt is too long: 300000 tokens > 200000 maximum" });
  const h = await harness((turn) => (h.model.requests.length <= 2 ? steps(turn, [bash("true"), done]) : tooLong));
  await h.run();
  expect(await failure(h.run({ resume: h.session() }))).toMatchObject({ kind: "context" });
});

test("prompts far too large for a command line arrive whole", async () => {
  const h = await harness(() => done);
  const [system, prompt] = ["rule ", "spec "].map((word) => `--${word.repeat(60_000)}.`);
  await h.run({ system, prompt });
  const [request] = h.model.requests;
  expect([request.system.includes(system), request.prompt.includes(prompt)]).toEqual([true, true]);
});

test("a bad answer gets one repair turn", async () => {
  const schema = z.object({ summary: z.string().refine((text) => text === "done", "must say done") });
  const h = await harness((turn) => (turn.round === 1 ? done : answer({ summary: "wrong" })));
  expect(await h.run({ schema })).toMatchObject({ output: { summary: "done" }, turns: 2 });
  expect(h.model.requests[1].prompt).toContain("must say done");
});

test("a model that only talks, or never stops, ends with its own kind of error", async () => {
  const h = await harness((turn) => (turn.role === "talker" ? say("All issues completed!") : bash("true")));
  expect(await failure(h.run({ role: "talker" }))).toMatchObject({ kind: "output" });
  expect(await failure(h.run({ maxTurns: 2 }))).toMatchObject({ kind: "turns" });
  expect(h.model.requests.filter(({ role }) => role === "developer")).toHaveLength(2);
});

test("Slipway's own tools are served in process, with pictures", async () => {
  const png = Buffer.from(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
    "base64",
  );
  const call = async ({ page }) => ({ text: `Saw ${page}`, png });
  const extraTools = [{ name: "look", description: "Looks.", input: z.object({ page: z.string() }), call }];
  const h = await harness((turn) => steps(turn, [tool("mcp__slipway__look", { page: "/" }), done]));
  await h.run({ extraTools });

  expect(h.model.requests[0].tools).toContain("mcp__slipway__look");
  expect(h.model.requests[1].results[0].text).toContain("Saw /");
  expect(JSON.stringify(h.model.requests[1].body.messages)).toContain("image/png");
});

test("a model with no known price is unpriced, until config gives it one", async () => {
  const h = await harness(() => done, { prices: { "local-b": { input: 1e6, output: 0, cacheWrite: 1e6 } } });
  expect(await h.run({ model: "local-a" })).toMatchObject({ costUsd: 0 });
  expect(h.usage().map((usage) => usage.unpriced)).toEqual([true, true]);

  const { costUsd } = await h.run({ model: "local-b" });
  const { usage } = h.model.requests[1];
  expect(costUsd).toBeCloseTo(usage.input_tokens + usage.cache_creation_input_tokens);
});
