import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { advanceCheckout, mergeCommits } from "../../../src/workspace/git/close.ts";
import { openRepo } from "../../../src/workspace/git/repo.ts";
import { commit, git, makeRepo, scratch, writeFiles } from "../../support/repo.ts";

async function arrange() {
  const dir = makeRepo({
    ".gitignore": "*.log\n",
    edit: "old",
    gone: "old",
    other: "old",
    swap: "file",
    "back/in": "x",
  });
  const from = git(dir, "rev-parse", "HEAD");
  git(dir, "checkout", "-qb", "run");
  for (const path of ["swap", "back"]) rmSync(join(dir, path), { recursive: true });
  writeFiles(dir, { edit: "new", gone: null, "new/file": "new", "swap/in": "x", back: "file", "kept.log": "new" });
  symlinkSync("edit", join(dir, "link"));
  git(dir, "add", "-f", "kept.log");
  const to = commit(dir, {});
  git(dir, "checkout", "-q", "main");
  const repo = await openRepo(dir);
  const advance = (branch) => advanceCheckout(repo, { branch, from, to });
  return { dir, from, to, repo, advance, read: (path) => readFileSync(join(dir, path), "utf8") };
}

test("moves the branch and files, and keeps unrelated changes", async () => {
  const { dir, to, advance, read } = await arrange();
  writeFiles(dir, { other: "staged" });
  git(dir, "add", "other");
  writeFiles(dir, { other: "mine", notes: "mine", "new/file": "new" });
  await advance("main");
  expect([git(dir, "rev-parse", "main"), git(dir, "status", "--porcelain")]).toEqual([to, "MM other\n?? notes"]);
  expect([read("link"), read("other"), existsSync(join(dir, ".slipway"))]).toEqual(["new", "mine", false]);
});

test.each(["edit", "gone", "new/file", "new", "kept.log", "back/mine"])(
  "changes nothing when %s is in the way (A2)",
  async (path) => {
    const { dir, from, advance, read } = await arrange();
    writeFiles(dir, { [path]: "mine" });
    const state = () => [
      git(dir, "--no-optional-locks", "status", "--porcelain", "--ignored"),
      readFileSync(join(dir, ".git/index")),
    ];
    const before = state();
    await expect(advance("main")).rejects.toMatchObject({
      name: "UsageError",
      message: expect.stringContaining(`changes to ${path} in`),
    });
    expect([state(), read(path), git(dir, "rev-parse", "main")]).toEqual([before, "mine", from]);
  },
);

test("refuses to overwrite a change that is only staged", async () => {
  const { dir, advance } = await arrange();
  writeFiles(dir, { edit: "staged" });
  git(dir, "add", "edit");
  writeFiles(dir, { edit: "old" });
  await expect(advance("main")).rejects.toThrow("changes to edit");
});

test.each([
  [
    "some files",
    (dir) => {
      writeFiles(dir, { gone: null, swap: null });
      writeFiles(dir, { edit: "new", "swap/in": "x", ".slipway/closing/index.lock": "" });
    },
  ],
  ["the files and index", (dir) => git(dir, "read-tree", "-mu", "main", "run")],
])("finishes after a kill that had updated %s (A2)", async (_, interrupt) => {
  const { dir, to, advance } = await arrange();
  interrupt(dir);
  await advance("main");
  await advance("main");
  expect([git(dir, "rev-parse", "main"), git(dir, "status", "--porcelain")]).toEqual([to, ""]);
});

test("advances a detached HEAD, a branch elsewhere and one that is not checked out", async () => {
  const { dir, from, to, advance, read } = await arrange();
  const linked = join(scratch(), "linked");
  git(dir, "worktree", "add", "-b", "there", linked);
  git(dir, "branch", "idle");
  await advance("there");
  await advance("idle");
  expect([read("edit"), readFileSync(join(linked, "edit"), "utf8")]).toEqual(["old", "new"]);
  git(dir, "checkout", "-q", "--detach");
  await advance(undefined);
  expect(git(dir, "rev-parse", "there", "idle", "HEAD", "main").split("\n")).toEqual([to, to, to, from]);
  expect(git(dir, "status", "--porcelain") + git(linked, "status", "--porcelain")).toBe("");
});

test("gives an unborn branch its first commits", async () => {
  const repo = await openRepo(scratch(), { create: true });
  const to = await repo.overlay(await repo.emptyCommit(), [
    { path: "spec.md", content: "spec" },
    { path: "a/b", content: "b" },
  ]);
  writeFiles(repo.root, { "spec.md": "spec" });
  await advanceCheckout(repo, { branch: (await repo.head()).branch, from: undefined, to });
  expect([git(repo.root, "rev-parse", "HEAD"), git(repo.root, "status", "--porcelain")]).toEqual([to, ""]);
});

test("merges a branch that moved, as the user and with their signing setting (A3)", async () => {
  const { dir, to, advance } = await arrange();
  const ours = commit(dir, { other: "theirs" });
  await expect(advance("main")).rejects.toThrow("main moved");
  git(dir, "config", "user.name", "Owner");
  const repo = await openRepo(dir);
  const merged = await mergeCommits(repo, ours, to, "Merge");
  expect(git(dir, "log", "-1", "--format=%an %P", merged.commit)).toBe(`Owner ${ours} ${to}`);
  expect(await mergeCommits(repo, commit(dir, { edit: "clash" }), to, "Merge")).toEqual({ conflicts: ["edit"] });

  git(dir, "config", "commit.gpgSign", "true");
  git(dir, "config", "gpg.program", "false");
  await expect(mergeCommits(await openRepo(dir), ours, to, "Merge")).rejects.toThrow("sign");
});
