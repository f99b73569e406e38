import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliProject } from "../support/cli.ts";
import { git } from "../support/repo.ts";

test("a request takes three sessions, and the person's branch moves only at close", async () => {
  const { dir, slipway, json, sessions, model, runDir } = await cliProject({
    files: { "CLAUDE.md": "Prefer small modules.", ".slipway/rules.md": "Never log a password." },
    runner: "detected",
  });
  const start = git(dir, "rev-parse", "HEAD");

  const built = await json("build", "Add health", "--yes");
  expect(built, built.stderr).toMatchObject({
    exitCode: 0,
    status: "approved",
    branch: "slipway/add-health",
    reasons: [],
  });
  expect(built.tasks).toEqual([{ id: "add-health", status: "landed" }]);
  expect(built.costUsd).toBeGreaterThan(0);
  expect(built.stderr).toMatch(/Paid by: ANTHROPIC_API_KEY.*\s+Estimate: .*Cap: \$25\.00/);
  expect(built.stderr).toContain("1 criterion: 1 proved");
  expect(sessions().map(({ role }) => role)).toEqual(["product", "developer", "qa"]);
  for (const { system } of sessions()) expect(system).toMatch(/Prefer small modules[\s\S]*Never log a password/);
  expect(git(dir, "rev-parse", "HEAD")).toBe(start);
  expect(git(dir, "status", "--porcelain")).toBe("");
  expect(readdirSync(join(runDir(), "steps"))).toContain("0002-specify.md");

  const requests = model.requests.length;
  const again = await slipway("build", "Add health");
  expect([again.exitCode, model.requests.length]).toEqual([0, requests]);
  expect(again.stdout).toContain("APPROVED");

  expect((await slipway("diff")).stdout).toContain('+export default () => "add-health";');
  expect((await slipway("logs", "--role", "developer")).stdout).toContain("add-health: developer at work");
  expect(await json("close")).toMatchObject({ exitCode: 0, closed: true, into: "main" });
  expect(existsSync(join(dir, "src/add-health.js"))).toBe(true);
  expect(git(dir, "status", "--porcelain")).toBe("");
  expect(git(dir, "for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  expect(await json("status")).toMatchObject({ status: "approved", ended: "closed" });
});
