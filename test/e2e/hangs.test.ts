import { expect, test } from "vitest";
import { processesIn } from "../../bench/soak/left-over.ts";
import { ProviderError } from "../../src/index.ts";
import { answer, bash, stall } from "../../src/testing/index.ts";
import { cliProject, until } from "../support/cli.ts";
import { movableClock } from "../support/clock.ts";
import { mockProject } from "../support/mock.ts";
import { done, planOf, team } from "../support/team.ts";

const PLAN = { "plan.md": planOf({ a: [] }) };
const onLinux = test.runIf(process.platform === "linux");
const SERVER = `node -e 'require("http").createServer().listen(process.env.PORT)' >/dev/null 2>&1 & sleep 3; echo built`;

onLinux(
  "a silent endpoint is left, a slow command is not, and no server outlives the run (needs Linux: /proc)",
  async () => {
    const replies = [undefined, stall(), bash(SERVER)];
    const { dir, home, json, events, model } = await cliProject({
      files: { ...PLAN, ".slipway/config.toml": "stall_seconds = 2\n" },
      env: { ANTHROPIC_API_KEY_1: "first-key" },
      script: team({ developer: () => (replies.length > 0 ? replies.shift() : answer(done())) }),
    });
    const built = await json("build", "plan.md", "--yes");
    expect(built, built.stderr).toMatchObject({ exitCode: 0 });
    expect(built.stderr).toContain("The model was silent for 2 s. Trying again.");
    expect(model.requests.slice(1, 3).map(({ apiKey }) => apiKey)).toEqual(["first-key", model.env.ANTHROPIC_API_KEY]);
    expect(model.requests.flatMap(({ results }) => results.map(({ text }) => text))).toContain("built");
    expect(events().filter(({ type }) => type === "task.returned")).toEqual([]);
    expect((await json("usage")).summary.total_api_calls).toBe(model.requests.length);
    await until(() => processesIn(dir, home).length === 0);
  },
);

test("stalls between real progress never pause a run, and endless ones pause it with no attempt used", async () => {
  const usage = { inputTokens: 1, outputTokens: 1, cacheReadTokens: 0, cacheWriteTokens: 0, costUsd: 0.01 };
  let [stalls, replies] = [Number.POSITIVE_INFINITY, 1];
  const developer = (request) => {
    request.onEvent({ type: "session", id: "one" });
    request.onEvent({ type: "usage", usage: { ...usage, calls: replies } });
    if (stalls-- > 0) throw new ProviderError(stalls % 2 ? "crashed" : "stalled", "Silent.");
  };
  const { dir, orchestrator, calls } = mockProject({ files: PLAN, roles: { developer } });
  const { status, reasons, state } = await orchestrator.build({ spec: `${dir}/plan.md` });
  expect([status, state.tasks.get("a").attempts, calls().length]).toEqual(["paused", 0, 9]);
  expect(reasons).toEqual([expect.stringContaining("Silent.")]);

  [stalls, replies] = [20, 2];
  expect(await orchestrator.resume()).toMatchObject({ status: "approved" });
  expect(calls("developer").at(-1).resume).toBe("one");
});

test("two hours that pass on the clock in the middle of a session cost no attempt", async () => {
  const clock = movableClock();
  const developer = (turn) => {
    if (turn.step !== 1) return undefined;
    clock.skip(7_200_000);
    return bash("sleep 1.5");
  };
  const { json, events, sessions } = await cliProject({
    files: PLAN,
    script: team({ developer }),
    env: clock.env,
  });
  expect(await json("build", "plan.md", "--yes")).toMatchObject({ exitCode: 0 });
  expect(events().at(-1).at - events()[0].at).toBeGreaterThan(7_200_000);
  expect(sessions("developer")).toHaveLength(1);
});
