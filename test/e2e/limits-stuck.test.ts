import { expect, test } from "vitest";
import { ProviderError } from "../../src/index.ts";
import { answer } from "../../src/testing/index.ts";
import { cliProject } from "../support/cli.ts";
import { edits, mockProject } from "../support/mock.ts";
import { moduleFiles, planOf, team } from "../support/team.ts";

const PLAN = { "plan.md": planOf({ a: [] }) };

test("a task that keeps failing gets a fresh session and the stronger model, stops, and can be retried", async () => {
  const developer = (request) => {
    request.onEvent({ type: "session", id: "one" });
    return edits(request, moduleFiles("a", "wrong"));
  };
  const config = { maxAttempts: 9, strongerModel: "stronger" };
  const { dir, orchestrator, calls } = mockProject({ files: PLAN, roles: { developer }, config });
  expect((await orchestrator.build({ spec: "plan.md" }, { maxSessions: 1 })).status).toBe("paused");

  const stuck = await orchestrator.resume();
  expect(stuck).toMatchObject({ status: "rejected", tasks: [{ id: "a", status: "failed" }] });
  expect(stuck.reasons.join()).toContain("3 times in the same way");
  expect(calls().map(({ resume, model }) => [resume, model])).toEqual([
    [undefined, undefined],
    ["one", undefined],
    [undefined, "stronger"],
  ]);
  expect(calls()[2].prompt).toMatch(/An earlier session began this task[\s\S]*a works/);
  expect([(await orchestrator.resume()).status, calls().length]).toEqual(["rejected", 3]);

  const { json } = await cliProject({ dir, runner: "shell" });
  expect(await json("resume", "--retry")).toMatchObject({ exitCode: 0 });
});

test("20 MB of a check's output and a conversation that has grown too long end in a short hand-over", async () => {
  const loud = 'console.log("noise ".repeat(50).concat("\\n").repeat(70_000));\nexport default () => "wrong";\n';
  const developer = (request) => {
    if (request.resume) throw new ProviderError("context", "Prompt is too long.");
    request.onEvent({ type: "session", id: "one" });
    return edits(request, { ...moduleFiles("a"), ...(!request.prompt.includes("came back") && { "src/a.js": loud }) });
  };
  const { orchestrator, calls, events } = mockProject({ files: PLAN, runner: "node", roles: { developer } });
  expect((await orchestrator.build({ spec: "plan.md" })).status).toBe("approved");
  const { resume, prompt } = calls("developer").at(-1);
  expect([resume, prompt]).toEqual([undefined, expect.stringContaining("An earlier session began this task")]);
  expect(prompt.length).toBeLessThan(15_000);
  expect(events.filter(({ type }) => type === "task.returned")).toHaveLength(1);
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
