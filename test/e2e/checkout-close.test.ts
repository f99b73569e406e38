import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliProject } from "../support/cli.ts";
import { mockProject } from "../support/mock.ts";
import { commit, git, scratch, writeFiles } from "../support/repo.ts";
import { moduleFiles, planOf } from "../support/team.ts";

const THE_RUNS = "src/add-health.js";

async function approved(project = mockProject()) {
  const { status, branch } = await project.orchestrator.build("Add health");
  expect(status).toBe("approved");
  return { ...project, branch, tip: git(project.dir, "rev-parse", branch) };
}

test("close moves nothing over a dirty file, a conflict or a red merge, and merges a branch that moved", async () => {
  const { dir, orchestrator, branch, tip } = await approved(mockProject({ runner: "node" }));
  const start = git(dir, "rev-parse", "HEAD");
  const expectUnmoved = async (main) => {
    expect(git(dir, "rev-parse", "main", branch).split("\n")).toEqual([main, tip]);
    expect((await orchestrator.status()).ended).toBeUndefined();
  };

  writeFiles(dir, { [THE_RUNS]: "mine" });
  await expect(orchestrator.close()).rejects.toThrow(`overwrite your own changes to ${THE_RUNS}`);
  await expectUnmoved(start);

  const conflicting = commit(dir, {});
  expect(await orchestrator.close()).toMatchObject({ closed: false, reasons: [expect.stringContaining(THE_RUNS)] });
  await expectUnmoved(conflicting);
  expect(readFileSync(join(dir, THE_RUNS), "utf8")).toBe("mine");

  const forbids = `import assert from "node:assert"; import { existsSync } from "node:fs"; import { test } from "node:test";
    test("stays small", () => assert(!existsSync("${THE_RUNS}")));`;
  const clashing = commit(dir, { [THE_RUNS]: null, "test/small.test.js": forbids });
  expect(await orchestrator.close()).toMatchObject({
    closed: false,
    reasons: [expect.stringContaining("stays small")],
  });
  await expectUnmoved(clashing);

  const mine = commit(dir, { "test/small.test.js": null, ...moduleFiles("mine") });
  writeFiles(dir, { "src/base.js": "unrelated, and unsaved" });
  const notes = [];
  const closing = await orchestrator.close({ onNote: (text) => notes.push(text) });
  expect(closing).toMatchObject({ closed: true, into: "main" });
  expect(notes).toEqual([expect.stringContaining("the checks run on the merge")]);
  expect(git(dir, "log", "-1", "--format=%P")).toBe(`${mine} ${tip}`);
  expect(git(dir, "status", "--porcelain")).toBe(" M src/base.js");
});

test("a close that is killed half-way is not reported as closed, and the next one finishes it", async () => {
  const { dir, branch, tip } = await approved();
  const bin = scratch();
  const killer = `#!/bin/sh\n[ "$1" = update-index ] && kill -9 $PPID && exit 1\nPATH="${process.env.PATH}" exec git "$@"\n`;
  writeFiles(bin, { git: killer });
  chmodSync(join(bin, "git"), 0o755);
  const doomed = await cliProject({ dir, env: { PATH: `${bin}:${process.env.PATH}` } });
  expect((await doomed.slipway("close")).signal).toBe("SIGKILL");

  const { json } = await cliProject({ dir, runner: "shell" });
  expect((await json("status")).ended).toBeUndefined();
  expect(git(dir, "rev-parse", branch)).toBe(tip);
  expect(await json("close")).toMatchObject({ exitCode: 0, closed: true, commit: tip });
  expect(git(dir, "status", "--porcelain")).toBe("");
});

test("close does not bring back a commit that the person has dropped since the run began", async () => {
  const project = mockProject();
  const dropped = commit(project.dir, { "oops.txt": "not for the history" });
  const { dir, orchestrator } = await approved(project);
  git(dir, "reset", "-q", "--hard", "HEAD~");
  const { json } = await cliProject({ dir });
  expect((await json("diff")).files.map(({ path }) => path)).toEqual([THE_RUNS, "test/add-health.test.js"]);

  expect(await orchestrator.close()).toMatchObject({ closed: true });
  expect(git(dir, "rev-list", "main")).not.toContain(dropped);
  expect([THE_RUNS, "oops.txt"].map((path) => existsSync(join(dir, path)))).toEqual([true, false]);
});

test("a question or an empty change parks its task, and close --partial merges the rest and lists the gap", async () => {
  const own = {
    asks: { outcome: "blocked", summary: "Stuck.", question: "Which database?" },
    idle: { outcome: "done", summary: "All issues are completed." },
  };
  const { dir, orchestrator } = mockProject({
    files: { "plan.md": planOf({ asks: [], idle: [], works: [] }) },
    roles: { developer: ({ task }) => own[task] },
  });
  const outcome = await orchestrator.build({ spec: "plan.md" });
  expect(outcome.tasks.map(({ status }) => status)).toEqual(["parked", "parked", "landed"]);
  expect(outcome.reasons.join(" ")).toMatch(/Which database\?/);
  expect(await orchestrator.close()).toMatchObject({ closed: false });

  const closing = await orchestrator.close({ partial: true });
  expect(closing).toMatchObject({ closed: true, reasons: expect.arrayContaining(["Not landed: asks, idle."]) });
  expect(existsSync(join(dir, "src/works.js"))).toBe(true);
  expect(readFileSync(join(dir, "plan.md"), "utf8").match(/\[x\] \w+/g)).toEqual(["[x] works"]);
  expect(git(dir, "branch", "--list", "slipway/*")).toBe("");
});
