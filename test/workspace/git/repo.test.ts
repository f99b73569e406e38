import { chmodSync, existsSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { openRepo } from "../../../src/workspace/git/repo.ts";
import { commit, git, makeRepo, scratch, writeFiles } from "../../support/repo.ts";

afterEach(() => vi.unstubAllEnvs());

const ODD = '-odd "name"\n*é.txt';

test("opens from a subfolder, a detached HEAD and a linked worktree (E1)", async () => {
  const dir = makeRepo({ "src/a.txt": "a" });
  const start = git(dir, "rev-parse", "HEAD");
  const repo = await openRepo(join(dir, "src"));
  expect([repo.root, await repo.head()]).toEqual([dir, { commit: start, branch: "main" }]);

  const linked = join(scratch(), "linked");
  git(dir, "worktree", "add", "--detach", linked);
  const other = await openRepo(linked);
  expect([other.gitDir, other.home, await other.head()]).toEqual([repo.gitDir, repo.home, { commit: start }]);
  expect([await other.checkedOutAt("main"), await other.checkedOutAt("none")]).toEqual([dir, undefined]);
});

test("creates a repository on request, and commits with no identity (E1)", async () => {
  vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  await expect(openRepo(scratch())).rejects.toThrow("not in a git repository");
  const repo = await openRepo(join(scratch(), "new/app"), { create: true });
  const root = await repo.emptyCommit();
  expect(await repo.head()).toEqual({ branch: "main" });
  const child = await repo.overlay(root, [{ path: "a", content: "a" }], "-x 'title'\n\nbody");
  expect(await repo.log(root, child)).toEqual([{ commit: child, author: "Slipway", subject: "-x 'title'" }]);
  expect(await repo.listRefs("refs")).toEqual([]);
});

test("refuses a git that is too old", async () => {
  const bin = scratch();
  writeFiles(bin, { git: "#!/bin/sh\necho git version 2.34.1\n" });
  chmodSync(join(bin, "git"), 0o755);
  vi.stubEnv("PATH", bin);
  await expect(openRepo(bin)).rejects.toThrow("needs git 2.38 or newer, and found git version 2.34.1");
});

test("lists dirty paths without touching the index, whatever git variables it inherits (A1)", async () => {
  const dir = makeRepo({ a: "a", b: "b" });
  writeFiles(dir, { a: "changed", [ODD]: "", ".slipway/runs/x": "" });
  utimesSync(join(dir, "b"), 1, 1);
  const index = readFileSync(join(dir, ".git/index"));
  vi.stubEnv("GIT_DIR", "/nowhere");
  vi.stubEnv("GIT_INDEX_FILE", "/nowhere/index");
  expect(await (await openRepo(dir)).dirtyPaths()).toEqual(["a", ODD]);
  expect(readFileSync(join(dir, ".git/index"))).toEqual(index);
});

test("sets refs by compare-and-swap, and runs no hook", async () => {
  const dir = makeRepo();
  const [first, second] = [git(dir, "rev-parse", "HEAD"), commit(dir, { a: "a" })];
  writeFiles(dir, { ".git/hooks/reference-transaction": `#!/bin/sh\ntouch ${dir}/ran\nexit 1\n` });
  chmodSync(join(dir, ".git/hooks/reference-transaction"), 0o755);
  const repo = await openRepo(dir);
  expect(await repo.setRef("refs/slipway/a/1", first, "")).toBe(true);
  expect(await repo.setRef("refs/slipway/a/1", second, "")).toBe(false);
  expect(await repo.setRef("refs/slipway/a/1", first, second)).toBe(false);
  expect(await repo.setRef("refs/slipway/a/1", second, first)).toBe(true);
  await repo.setRef("refs/slipway/ab/1", first);
  await repo.deleteRefs("refs/slipway/a");
  expect(await repo.listRefs("refs/slipway/")).toEqual(["refs/slipway/ab/1"]);
  expect([await repo.isAncestor(first, second), await repo.isAncestor(second, first)]).toEqual([true, false]);
  expect(existsSync(join(dir, "ran"))).toBe(false);
});

test("describes a change: files, lines and contents", async () => {
  const dir = makeRepo({ gone: "1\n2\n", link: "text\n", "z/edit": "1\n2\n3\n4\n5\n" });
  const from = git(dir, "rev-parse", "HEAD");
  writeFiles(dir, { link: null });
  symlinkSync("gone", join(dir, "link"));
  const to = commit(dir, { gone: null, [ODD]: "é\n", "z/edit": "1\nx\ny\n3\n5\n", bin: Buffer.of(0, 1) });
  const repo = await openRepo(dir);
  expect(await repo.changes(from, to)).toEqual([
    { path: ODD, status: "added", lines: 1 },
    { path: "bin", status: "added", lines: 0 },
    { path: "gone", status: "deleted", lines: 2 },
    { path: "link", status: "modified", lines: 2 },
    { path: "z/edit", status: "modified", lines: 4 },
  ]);
  expect((await repo.changedLines(from, to))["z/edit"]).toEqual([
    [2, 3],
    [4, 5],
  ]);
  expect([...(await repo.readFiles(to, ["no\nsuch", "z", ODD, "gone", "link"]))]).toEqual([
    [ODD, "é\n"],
    ["link", "gone"],
  ]);
  expect(await repo.diff(from, to, { paths: ["z", "gone"], exclude: ["gone"] })).toMatch(/^diff --git a\/z\/edit/);
});

test("bounds a diff fairly, and says what it cut", async () => {
  const dir = makeRepo();
  const from = git(dir, "rev-parse", "HEAD");
  const long = "é line\n".repeat(5000);
  const to = commit(dir, { a: long, b: long, "yarn.lock": long, z: "the small change\n" });
  const repo = await openRepo(dir);
  const text = await repo.diff(from, to, { maxBytes: 4000 });
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(4000);
  expect(text.match(/\[cut: \d+ more bytes/g)).toHaveLength(2);
  expect(text).toContain("[yarn.lock: added, 5000 generated lines not shown]");
  expect(text).toContain("+the small change");
  expect(await repo.diff(from, to, { maxBytes: 500 })).toContain("[cut: 3 more changed files]");
});

test("overlays files from other commits and from text", async () => {
  const dir = makeRepo({ keep: "1", gone: "1", swap: "file", "run.sh": "old" });
  chmodSync(join(dir, "run.sh"), 0o755);
  const base = commit(dir, {});
  writeFiles(dir, { swap: null });
  const from = commit(dir, { keep: "2", gone: null, "swap/in": "folder" });
  const repo = await openRepo(dir);
  const edits = [
    { path: "gone", from },
    { path: "swap", from },
    { path: "run.sh", content: "new" },
    { path: ODD, content: "" },
  ];
  const made = await repo.overlay(base, edits);
  expect(Object.fromEntries(await repo.readFiles(made, await repo.listFiles(made)))).toEqual({
    [ODD]: "",
    keep: "1",
    "run.sh": "new",
    "swap/in": "folder",
  });
  expect(git(dir, "ls-tree", made, "run.sh")).toMatch(/^100755/);
  expect(git(dir, "rev-parse", `${made}^@`)).toBe(base);
  await expect(repo.overlay(base, [{ path: "../out", content: "" }])).rejects.toThrow("not a path inside");
});
