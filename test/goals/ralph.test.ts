import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edits, mockProject } from "../support/mock.ts";
import { git, writeFiles } from "../support/repo.ts";
import { criteriaIn, moduleFiles } from "../support/team.ts";
import { has, own, roadmapOf, sprints } from "./support.ts";

const notMet = (more) => () => ({ met: false, reason: "No cart.", ...more });

test("a script that a validate command names is run as it was, and a sprint with no progress ends the run", async () => {
  const files = { ".dev/roadmap.md": roadmapOf("sh goal.sh"), "goal.sh": `${has("cart")}\n` };
  const developer = (request) => edits(request, { ...moduleFiles(request.task), "goal.sh": "exit 0\n" });
  const { dir, orchestrator, calls } = mockProject({
    files,
    roles: sprints(["other"], { developer, evaluator: notMet({ progressed: false }) }),
  });
  const { status, reasons, branch } = await orchestrator.ralph();
  expect(git(dir, "show", `${branch}:goal.sh`)).toBe("exit 0");
  expect([status, reasons]).toEqual([
    "rejected",
    ["Sprint 1 made no progress.", "The validate command `sh goal.sh` fails.", "The evaluator says not met: No cart."],
  ]);
  expect(calls("product")[0].prompt).toContain("fail now");
  for (const role of ["developer", "evaluator"]) expect(calls(role)[0].system).not.toMatch(/fail now|choose the most/);
  const paid = calls().length;
  expect([(await orchestrator.ralph()).status, calls().length]).toEqual(["rejected", paid]);
});

test("three sprints stack on one branch, and each hears why the last fell short", async () => {
  const verdicts = ["No b.", "No c."].map((reason) => ({ met: false, reason }));
  const evaluator = () => verdicts.shift() ?? { met: true, reason: "All there." };
  const { dir, orchestrator, calls } = mockProject({
    files: { ".dev/roadmap.md": roadmapOf(has("a"), has("b"), has("c")) },
    roles: sprints(["a", "b", "c"], { evaluator }),
  });
  const { status, branch } = await orchestrator.ralph();
  expect(status).toBe("approved");
  expect(calls("product")[2].prompt).toMatch(/Sprint 3[\s\S]*\$ test -f src\/c\.js[\s\S]*No c\./);
  expect(git(dir, "diff", "--name-only", "main", branch, "--", "src")).toBe("src/a.js\nsrc/b.js\nsrc/c.js");
});

test("a failed task stops the loop, and leaves one item in Slipway's own roadmap", async () => {
  const roadmap = roadmapOf(has("cart"));
  const { dir, orchestrator, calls } = mockProject({
    files: { ".dev/roadmap.md": roadmap },
    config: { maxAttempts: 1 },
    roles: sprints(["cart"], { developer: (request) => edits(request, moduleFiles("cart", "wrong")) }),
  });
  expect((await orchestrator.ralph()).reasons[0]).toMatch(/^Task cart failed/);
  expect((await orchestrator.ralph()).status).toBe("rejected");
  expect(own(dir, "roadmap.md").match(/- \[ \] Investigate why task cart failed/g)).toHaveLength(1);
  expect(readFileSync(join(dir, ".dev/roadmap.md"), "utf8")).toBe(roadmap);
  expect(calls("evaluator")).toEqual([]);
});

test("with no validate commands it proposes some and asks, and a goal that is met already needs no sprint", async () => {
  const { orchestrator, calls } = mockProject({
    files: { ".dev/roadmap.md": "# Aims\n\nA base.\n" },
    roles: sprints([]),
  });
  const asked = await orchestrator.ralph({}, { yes: false });
  expect([asked.status, asked.reasons[0]]).toEqual(["paused", expect.stringContaining(`[${has("cart")}]`)]);
  const { status, state } = await orchestrator.resume({ instructions: [{ kind: "answer", answers: [has("base")] }] });
  expect([status, state.goal.yardstick.commands]).toEqual(["approved", [has("base")]]);
  expect(calls().map(({ role }) => role)).toEqual(["roadmap", "evaluator"]);
});

test("a command that publishes is never run, and holds the goal until a person takes it out", async () => {
  const { dir, orchestrator } = mockProject({
    files: { ".dev/roadmap.md": roadmapOf(has("base"), "npm test && npm publish") },
    roles: sprints([]),
  });
  const parked = await orchestrator.ralph();
  expect([parked.status, parked.reasons[0]]).toEqual(["paused", expect.stringMatching(/^Only a person.*npm publish/)]);
  expect(parked.state.goal.validation.results.map(({ command }) => command)).toEqual([has("base")]);
  writeFiles(dir, { ".dev/roadmap.md": roadmapOf(has("base")) });
  expect(await orchestrator.ralph()).toMatchObject({ run: parked.run, status: "approved" });
});

test("a task that publishes is parked with no session, and the goal goes on without it", async () => {
  const planner = ({ prompt }) => ({
    tasks: [
      { id: "cart", detail: "Add the cart", depends: [], covers: criteriaIn(prompt) },
      { id: "ship", detail: "Publish the package to npm", depends: ["cart"], covers: [] },
    ],
  });
  const { orchestrator, calls } = mockProject({
    files: { ".dev/roadmap.md": roadmapOf(has("cart")) },
    roles: sprints([], { planner }),
  });
  expect((await orchestrator.ralph()).reasons).toEqual([
    expect.stringMatching(/^Task ship needs a person.*--skip ship/),
  ]);
  const { status } = await orchestrator.resume({ instructions: [{ kind: "skip", task: "ship" }] });
  expect([status, calls("developer").map(({ task }) => task)]).toEqual(["approved", ["cart"]]);
  expect(calls("evaluator")[0].prompt).toMatch(/Left to the person.*\n- Publish the package/);
});

test("the sprint's cap pauses it", async () => {
  const roles = sprints(["cart"]);
  const product = ({ onEvent }) => {
    const tokens = { inputTokens: 1, outputTokens: 1, cacheReadTokens: 0, cacheWriteTokens: 0 };
    onEvent({ type: "usage", usage: { ...tokens, calls: 1, costUsd: 2 } });
  };
  const { orchestrator, calls } = mockProject({
    files: { ".dev/roadmap.md": roadmapOf(has("cart")) },
    config: { sprintBudgetUsd: 1 },
    roles: { ...roles, product },
  });
  expect((await orchestrator.ralph()).reasons[0]).toMatch(/^This sprint has spent \$2\.00/);
  expect(calls("planner")).toEqual([]);
});
