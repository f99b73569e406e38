import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliProject, until } from "../support/cli.ts";
import { edits, mockProject } from "../support/mock.ts";
import { commit, git, scratch, writeFiles } from "../support/repo.ts";
import { moduleFiles, planOf } from "../support/team.ts";

const notes = (events) => events.flatMap((event) => (event.type === "note" ? event.text : [])).join("\n");

test("staged, modified and untracked files are untouched by an interruption, a rejection and a discard", async () => {
  const stop = new AbortController();
  const developer = (request) => {
    writeFiles(request.cwd, moduleFiles("health", "wrong"));
    stop.abort();
    request.signal.throwIfAborted();
    return edits(request, {});
  };
  const { dir, orchestrator, events, calls } = mockProject({ roles: { developer }, config: { maxAttempts: 1 } });
  writeFiles(dir, { "staged.js": "1" });
  git(dir, "add", "staged.js");
  writeFiles(dir, { "staged.js": "2", "src/base.js": "broken(", "loose.js": "3" });
  const paths = [".git/index", ".git/HEAD", ".git/refs/heads/main", "staged.js", "src/base.js", "loose.js"];
  const checkout = () => [
    git(dir, "--no-optional-locks", "status", "--porcelain"),
    ...paths.map((path) => readFileSync(join(dir, path), "hex")),
  ];
  const before = checkout();

  expect(await orchestrator.build("Add health", { signal: stop.signal })).toMatchObject({ status: "paused" });
  expect(notes(events)).toMatch(/starts from HEAD, without your 3 uncommitted changes/);
  expect(existsSync(join(calls("developer")[0].cwd, "loose.js"))).toBe(false);
  expect(checkout()).toEqual(before);
  expect(await orchestrator.resume()).toMatchObject({ status: "rejected" });
  expect(checkout()).toEqual(before);
  await orchestrator.discard();
  expect(checkout()).toEqual(before);
  expect(git(dir, "branch", "--format=%(refname:short)")).toBe("main");
  expect(git(dir, "show", "refs/slipway/add-health/work/add-health:src/health.js")).toContain("wrong");
});

test("a person's commit on the run branch is kept, and is checked and reviewed before approval", async () => {
  const fixer = (request) => edits(request, moduleFiles("mine"));
  const { dir, orchestrator, calls } = mockProject({ roles: { fixer } });
  const { branch } = await orchestrator.build("Add health");
  git(dir, "switch", "-q", branch);
  const mine = commit(dir, moduleFiles("mine", "wrong"));
  git(dir, "switch", "-q", "main");
  expect(await orchestrator.status()).toMatchObject({ status: "paused", next: "slipway resume" });
  expect(await orchestrator.close()).toMatchObject({ closed: false, next: "slipway resume" });

  expect((await orchestrator.resume()).reasons).toEqual([]);
  expect(calls("fixer")[0].prompt).toContain("mine works");
  expect(calls("qa").at(-1).prompt).toMatch(/A person also committed[\s\S]*src\/mine\.js/);
  expect(await orchestrator.close()).toMatchObject({ closed: true });
  expect(git(dir, "rev-list", "main")).toContain(mine);
});

test("eight lanes start at once, and clean saves unlanded work and removes only Slipway's own folders", async () => {
  const ids = [..."abcdefgh"];
  const stop = new AbortController();
  const developer = async (request) => {
    writeFiles(request.cwd, moduleFiles(request.task));
    await until(() => calls("developer").length === ids.length);
    stop.abort();
    request.signal.throwIfAborted();
  };
  const { dir, orchestrator, calls, events } = mockProject({
    files: { "plan.md": planOf(Object.fromEntries(ids.map((id) => [id, []]))) },
    roles: { developer },
  });
  const foreign = join(scratch(), "mine");
  git(dir, "worktree", "add", "-q", foreign);
  await orchestrator.build({ spec: "plan.md" }, { lanes: 8, signal: stop.signal });
  const lanes = calls("developer").map(({ cwd }) => cwd);
  expect(new Set(lanes).size).toBe(8);
  expect(events.filter(({ type }) => type === "step.failed")).toEqual([]);

  const { slipway } = await cliProject({ dir, env: { XDG_STATE_HOME: process.env.XDG_STATE_HOME } });
  const { stdout, exitCode } = await slipway("clean");
  expect(exitCode).toBe(0);
  const saved = stdout.match(/refs\/\S+/g).sort();
  expect(saved.map((ref, n) => git(dir, "show", `${ref}:src/${ids[n]}.js`))).toHaveLength(8);
  expect(lanes.filter((lane) => existsSync(lane))).toEqual([]);
  expect(git(dir, "worktree", "list", "--porcelain").match(/(?<=^worktree ).*/gm)).toEqual([dir, foreign]);
});
