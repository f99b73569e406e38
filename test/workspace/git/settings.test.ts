// What a user's own git settings, and newer kinds of repository, must not change.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { advanceCheckout } from "../../../src/workspace/git/close.ts";
import { openRepo } from "../../../src/workspace/git/repo.ts";
import { commit, git, makeRepo, scratch, writeFiles } from "../../support/repo.ts";
import { installed } from "../../support/tools.ts";
import { openLanes, read, work } from "../lanes/harness.ts";

// The other files use the system's git.
process.env.PATH = `${installed("slipway-test-tools-git/bin")}:${process.env.PATH}`;
const minor = Number(/\d+\.(\d+)/.exec(git(".", "version"))[1]);

test("a repository from a disk that ignores case and modes loses neither in a lane", async () => {
  const dir = makeRepo({ "Name.js": "1", "run.sh": "" });
  git(dir, "config", "core.ignoreCase", "true");
  git(dir, "config", "core.fileMode", "false");
  const lane = await (await openLanes(dir)).develop({ work });
  writeFiles(lane.place.dir, { "Name.js": null, "name.js": "2" });
  chmodSync(join(lane.place.dir, "run.sh"), 0o755);
  const saved = git(dir, "ls-tree", "--format=%(objectmode) %(path)", await lane.save());
  expect(saved.toLowerCase()).toBe("100644 name.js\n100755 run.sh");
});

test("line endings, diff drivers, colours and signing change nothing from a lane to the checkout", async () => {
  const dir = makeRepo({ ".gitattributes": "*.txt diff=loud\n", "é.txt": "a\nb\n" });
  const settings = `core.autocrlf=true core.safecrlf=true core.quotePath=true core.abbrev=4 color.ui=always
    diff.noprefix=true diff.external=false diff.loud.textconv=false diff.loud.command=false merge.renormalize=true
    commit.gpgSign=true gpg.program=false worktree.useRelativePaths=true feature.manyFiles=true`;
  for (const setting of settings.split(/\s+/)) git(dir, "config", ...setting.split("="));
  const { develop, repo, base } = await openLanes(dir);
  const lane = await develop({ work });
  writeFiles(lane.place.dir, { "é.txt": `${read(lane, "é.txt")}c\n` });
  const to = await lane.save();
  expect(await repo.diff(base, to)).toContain("+++ b/é.txt\n@@ -1,2 +1,3 @@\n a\n b\n+c\n");
  await advanceCheckout(repo, { branch: "main", from: base, to });
  expect([readFileSync(join(dir, "é.txt"), "utf8"), await repo.dirtyPaths()]).toEqual(["a\r\nb\r\nc\r\n", []]);
});

test("the log is read as UTF-8 whatever the user's encoding", async () => {
  const dir = makeRepo();
  const tip = commit(dir, {}, "Café");
  git(dir, "config", "i18n.logOutputEncoding", "ISO-8859-1");
  expect(await (await openRepo(dir)).log(`${tip}^`, tip)).toMatchObject([{ subject: "Café" }]);
});

test.skipIf(minor < 54)("a hook that is a setting does not run (needs git 2.54)", async () => {
  const dir = makeRepo();
  git(dir, "config", "hook.mine.command", "touch ran");
  git(dir, "config", "hook.mine.event", "reference-transaction");
  await (await openRepo(dir)).setRef("refs/slipway/x", git(dir, "rev-parse", "HEAD"));
  expect(existsSync(join(dir, "ran"))).toBe(false);
});

test.for([
  ["--object-format=sha256", 38],
  ["--ref-format=reftable", 45],
])("with %s, set-up sees tags and close sees a cherry-pick", async ([format, since], { skip }) => {
  skip(minor < since, `needs git 2.${since}`);
  const dir = scratch();
  git(dir, "init", "-qb", "main", format);
  const from = commit(dir, { a: "1" });
  git(dir, "tag", "-am", "One", "v1");
  const lane = await (await openLanes(dir, { setup: ["git describe >version"] })).develop({ work });
  expect(read(lane, "version")).toBe("v1\n");
  writeFiles(lane.place.dir, { b: "2" });
  const to = await lane.save();

  // It stops because the pick is empty.
  spawnSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", "cherry-pick", "HEAD"], { cwd: dir });
  const advance = async () => advanceCheckout(await openRepo(dir), { branch: "main", from, to });
  await expect(advance()).rejects.toThrow("cherry-pick is under way");
  git(dir, "cherry-pick", "--abort");
  await advance();
  expect(git(dir, "status", "--porcelain") + git(dir, "rev-parse", "HEAD")).toBe(to);
});
