import { expect, test } from "vitest";
import { answer, apiError } from "../../src/testing/index.ts";
import { cliProject } from "../support/cli.ts";
import { moduleFiles, planOf, team, writes } from "../support/team.ts";

const PLAN = { "plan.md": planOf({ a: [] }) };

test("a task that keeps failing gets a fresh session and the stronger model, stops, and can be retried", async () => {
  let value = "wrong";
  const { json, sessions, model } = await cliProject({
    files: { ...PLAN, ".slipway/config.toml": 'max_attempts = 9\nstronger_model = "claude-opus-4-8"\n' },
    script: team({ developer: (turn) => writes(turn, moduleFiles("a", value)) }),
  });
  const paused = await json("build", "plan.md", "--yes", "--max-sessions", "1");
  expect(paused, paused.stderr).toMatchObject({ exitCode: 3 });

  const stuck = await json("resume");
  expect(stuck, stuck.stderr).toMatchObject({ exitCode: 1, tasks: [{ id: "a", status: "failed" }] });
  expect(stuck.reasons.join()).toContain("3 times in the same way");
  expect(stuck.costUsd).toBeGreaterThan(paused.costUsd);
  expect(sessions("developer").map(({ round, model }) => [round, model === "claude-opus-4-8"])).toEqual([
    [0, false],
    [1, false],
    [0, true],
  ]);
  expect(sessions("developer")[2].prompt).toMatch(/An earlier session began this task[\s\S]*a works/);

  const before = model.requests.length;
  expect([(await json("resume")).exitCode, model.requests.length]).toEqual([1, before]);
  value = "a";
  expect(await json("resume", "--retry")).toMatchObject({ exitCode: 0 });
});

test("20 MB of a check's output and a conversation that has grown too long end in a short hand-over", async () => {
  const loud = 'console.log("noise ".repeat(50).concat("\\n").repeat(70_000));\nexport default () => "wrong";\n';
  const developer = (turn) => {
    if (turn.round > 0) return apiError(400, { message: "prompt is too long: 250000 tokens > 200000 maximum" });
    return writes(turn, { ...moduleFiles("a"), ...(!turn.prompt.includes("came back") && { "src/a.js": loud }) });
  };
  const { json, sessions, events } = await cliProject({ files: PLAN, runner: "node", script: team({ developer }) });
  const built = await json("build", "plan.md", "--yes");
  expect(built, built.stderr).toMatchObject({ exitCode: 0 });
  const { round, prompt } = sessions("developer").at(-1);
  expect([round, prompt]).toEqual([0, expect.stringContaining("An earlier session began this task")]);
  expect(prompt.length).toBeLessThan(15_000);
  expect(events().filter(({ type }) => type === "task.returned")).toHaveLength(1);
});

test("a question parks its task, and its answer reaches the same session later", async () => {
  const question = answer({ outcome: "blocked", summary: "Unsure.", question: "Which colour?" });
  const { json, sessions } = await cliProject({
    files: PLAN,
    script: team({ developer: ({ round }) => round === 0 && question }),
  });
  const parked = await json("build", "plan.md", "--yes");
  expect(parked, parked.stderr).toMatchObject({ exitCode: 3, tasks: [{ status: "parked" }] });
  expect(await json("resume", "--answer", "Teal")).toMatchObject({ exitCode: 0 });
  expect(sessions("developer").at(-1)).toMatchObject({ task: "a", round: 1, prompt: expect.stringContaining("Teal") });
});
