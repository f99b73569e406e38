import { once } from "node:events";
import { expect, test } from "vitest";
import { ProviderError } from "../../src/index.ts";
import { cliProject } from "../support/cli.ts";
import { mockProject } from "../support/mock.ts";
import { writeFiles } from "../support/repo.ts";
import { planOf } from "../support/team.ts";

const TOKENS = { inputTokens: 10, outputTokens: 10, cacheReadTokens: 0, cacheWriteTokens: 0, calls: 1 };
const spend = (request, costUsd) => request.onEvent({ type: "usage", usage: { ...TOKENS, costUsd } });
const sum = (items, pick) => items.reduce((total, item) => total + pick(item), 0);

test("the run's cap holds across a restart, raising it goes on, and usage agrees with the server", async () => {
  const { slipway, json, model } = await cliProject({ files: { "plan.md": planOf({ a: [] }) } });
  expect((await slipway("usage")).stdout).toBe("Nothing has been spent.");

  const capped = await json("build", "plan.md", "--yes", "--budget", "0.001");
  expect(capped, capped.stderr).toMatchObject({ exitCode: 3, next: "slipway resume --budget 1" });
  const before = model.requests.length;
  expect(await json("resume")).toMatchObject({ exitCode: 3, costUsd: capped.costUsd });
  expect(model.requests).toHaveLength(before);

  const built = await json("resume", "--budget", "5");
  expect(built, built.stderr).toMatchObject({ exitCode: 0 });
  expect(built.stderr).toMatch(/Landed a .*\n +Spent \$0\.\d+\. .*Cap: \$5\.00/);

  const report = await json("usage");
  const served = model.requests.map(({ usage }) => usage).filter((usage) => usage.output_tokens > 0);
  // The request that was on its way as the cap was met may have been answered to nobody.
  expect(served.length - report.summary.total_api_calls).toBeOneOf([0, 1]);
  expect(report.summary).toMatchObject({ total_sessions: 3, estimated_cost_usd: built.costUsd });
  const qa = model.requests.filter(({ role }) => role === "qa").map(({ usage }) => usage);
  expect(report.role_breakdown.qa).toMatchObject({
    calls: qa.length,
    total_tokens: sum(qa, (usage) => sum(Object.values(usage), Number)),
  });
  expect(report.endpoint_breakdown[model.url].total_tokens).toBe(report.summary.total_tokens);
  expect((await slipway("usage", "--by", "task")).stdout).toMatch(
    /^TASK .*COST\na +2 .*\n\(no task\) +1 .*\ntotal +3 /,
  );
  expect((await slipway("usage", "--all")).stdout).toMatch(/^RUN .*\nplan /);
  expect((await slipway("usage", "--by", "colour")).exitCode).toBe(2);
});

test("a model with no price is capped by tokens, and never looks free", async () => {
  const { slipway, json, model } = await cliProject({
    files: { "plan.md": planOf({ a: [] }), ".slipway/config.toml": "unpriced_tokens = 100\n" },
  });
  const capped = await json("build", "plan.md", "--yes", "--model", "house-model");
  expect(capped, capped.stderr).toMatchObject({ exitCode: 3, reasons: [expect.stringContaining("no known price")] });
  expect(capped.stderr).toContain("house-model has no known price");
  expect(capped.unpricedTokens).toBeGreaterThan(100);

  const before = model.requests.length;
  for (const command of [["resume"], ["status"], ["status", "--all"], ["usage", "--by", "model"]]) {
    const { stdout } = await slipway(...command);
    expect(stdout).toMatch(/\d unpriced tokens/);
    expect(stdout).not.toContain("$0.00");
  }
  expect(model.requests).toHaveLength(before);
});

test("the task's, the role's and the sprint's caps count failed sessions, across restarts", async () => {
  const developer = (request) => {
    spend(request, 1);
    throw new ProviderError("timeout", "Too slow.");
  };
  const { dir, orchestrator, calls } = mockProject({ files: { "plan.md": planOf({ a: [] }) }, roles: { developer } });
  for (const [setting, who] of Object.entries({ task: "Task a", role: "The developer role", sprint: "This sprint" })) {
    writeFiles(dir, { ".slipway/config.toml": `${setting}_budget_usd = 1.5\n` });
    const { status, reasons } = await orchestrator.build({ spec: `${dir}/plan.md` });
    expect([status, ...reasons]).toEqual(["paused", expect.stringContaining(`${who} has spent $2.00`)]);
    expect(calls()).toHaveLength(2);
  }
});

test("a session's cap counts what it spent before an interruption", async () => {
  const interrupt = new AbortController();
  const developer = async (request) => {
    spend(request, 1);
    interrupt.abort();
    if (!request.signal.aborted) await once(request.signal, "abort");
    throw request.signal.reason;
  };
  const { dir, orchestrator, calls } = mockProject({
    files: { "plan.md": planOf({ a: [] }) },
    roles: { developer },
    config: { sessionBudgetUsd: 1.5, maxAttempts: 1 },
  });
  await orchestrator.build({ spec: `${dir}/plan.md` }, { signal: interrupt.signal });
  const { state, costUsd } = await orchestrator.resume();
  expect(state.tasks.get("a").reason).toContain("reached its cap of $1.50");
  expect([costUsd, calls().length]).toEqual([2, 2]);
});
