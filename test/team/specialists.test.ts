import { expect, test } from "vitest";
import { z } from "zod";
import { edits, mockProject } from "../support/mock.ts";
import { git } from "../support/repo.ts";
import { moduleFiles, planOf } from "../support/team.ts";
import { inTurn, rolesOf } from "./support.ts";

const passed = [{ id: "AC-1", result: "pass", evidence: "Ran it." }];
const finding = (more) => ({ severity: "low", title: "A gap", detail: "Nothing tests it.", ...more });
const EXTRA = "test/extra.test.js";
const extraTest = moduleFiles("base")["test/base.test.js"].replace("base works", "base still works");

test("a QA finding calls the specialist that owns its kind, whose correction is held to its paths", async () => {
  const followUps = [
    finding({ kind: "test", allowed_fix_paths: [EXTRA] }),
    finding({ title: "A hole", kind: "security", allowed_fix_paths: ["src/base.js"] }),
  ];
  const corrects = inTurn(
    (request) => edits(request, { [EXTRA]: extraTest, "src/more.js": "export {};\n" }),
    (request) => edits(request, { "src/more.js": null }),
  );
  const { dir, orchestrator, calls, events } = mockProject({
    runner: "node",
    config: { specialists: ["tester", "validator"] },
    roles: {
      qa: inTurn({ criteria: passed, findings: followUps }),
      tester: (request) => (request.task ? corrects(request) : undefined),
    },
  });

  const built = await orchestrator.build("Add health");
  expect(built).toMatchObject({ status: "approved", reasons: [] });
  const corrections = calls("tester").filter(({ task }) => task);
  expect(corrections.map(({ tools }) => tools.includes("Edit"))).toEqual([true, true]);
  expect(corrections[0].prompt).toContain(`may change only these files\n- ${EXTRA}`);
  expect(events.find(({ type }) => type === "task.returned").report).toMatch(/src\/more.js, outside its allowed_fix/);
  expect(git(dir, "ls-tree", "-r", "--name-only", built.branch)).toContain(EXTRA);
  expect(calls("tester").findLast(({ task }) => !task).tools).not.toContain("Edit");
  // The pentester is not enabled, so its kind is the fixer's. Nobody called for the validator.
  expect(calls("fixer").map(({ prompt }) => /A hole/.test(prompt))).toEqual([true]);
  expect([...built.state.specialists.keys()]).toEqual(["tester"]);
});

test("a disabled specialist runs only by hand, and once; other runs pay nothing for it", async () => {
  const wide = finding({ kind: "security", allowed_fix_paths: ["a.js", "b.js", "c.js", "d.js"] });
  const { orchestrator, calls } = mockProject({
    files: { "plan.md": `## Context\n\nSpecialists: pentester\n\n## Tasks\n\n${planOf({ a: [] })}` },
    roles: { pentester: inTurn({ findings: [wide] }) },
  });
  await orchestrator.build({ spec: "plan.md" });
  expect(rolesOf(calls())).toEqual(["developer", "qa"]);
  const [qa] = calls("qa");
  expect(JSON.stringify(z.toJSONSchema(qa.schema)) + qa.system + qa.prompt).not.toContain("allowed_fix_paths");
  await expect(orchestrator.resume({ specialists: ["pentester"] })).rejects.toThrow("The pentester is not enabled.");

  const checked = await orchestrator.resume({ specialists: ["pentester"], manual: true });
  expect(checked.status).toBe("approved");
  expect(rolesOf(calls()).slice(2).sort()).toEqual(["fixer", "pentester", "pentester", "qa"]);
  expect(await orchestrator.revise("Add more")).toMatchObject({ status: "approved" });
  expect(calls("pentester")).toHaveLength(2);
});

test("the plan calls an enabled specialist, and a correction that is stuck passes to the fixer", async () => {
  const hole = finding({ severity: "high", allowed_fix_paths: ["src/a.js"] });
  const { orchestrator, calls } = mockProject({
    files: { "plan.md": `## Context\n\n**Specialists:** pentester\n\n## Tasks\n\n${planOf({ a: [] })}` },
    config: { specialists: ["pentester"] },
    roles: { pentester: inTurn({ findings: [hole] }, { outcome: "blocked", summary: "It needs another file." }) },
  });
  expect(await orchestrator.build({ spec: "plan.md" })).toMatchObject({ status: "paused" });
  const answered = await orchestrator.resume({ instructions: [{ kind: "answer", answers: ["Go ahead."] }] });
  expect(answered.status).toBe("approved");
  expect(calls("fixer").map(({ task }) => task)).toEqual(["fix-f1"]);
});
