import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/index.ts";
import { cliProject } from "../support/cli.ts";
import { mockProject } from "../support/mock.ts";
import { commit, git, scratch, writeFiles } from "../support/repo.ts";

const list = (...passes) =>
  JSON.stringify(
    passes.map((one, index) => ({ id: index + 1, description: `It does thing ${index + 1}`, passes: one })),
    null,
    2,
  );

test("init writes the detected checks, and never overwrites", async () => {
  const { dir, json } = await cliProject({ files: { ".slipway/rules.md": "Mine." }, runner: "detected" });
  const first = await json("init");
  expect(first).toMatchObject({ exitCode: 0, created: [".slipway/config.toml"], kept: [".slipway/rules.md"] });
  expect(loadConfig(dir).checks).toMatchObject([{ name: "test", kind: "unit", command: first.checks[0].command }]);
  expect(readFileSync(join(dir, ".slipway/rules.md"), "utf8")).toBe("Mine.");
  expect(await json("init")).toMatchObject({ exitCode: 0, created: [] });

  const bare = scratch();
  expect((await json("init", "--hooks", "-C", bare)).exitCode).toBe(2);
  expect(existsSync(join(bare, ".slipway"))).toBe(false);
  expect(await json("init", "-C", bare)).toMatchObject({ exitCode: 0, checks: [] });
});

test("the guard stops marks made by hand, and lets through edits, merges and a run's own marks", async () => {
  const { dir, json } = await cliProject({ files: { "feature_list.json": list(false), "README.md": "- [ ] Mine\n" } });
  const own = "#!/bin/sh\ntouch .git/ran\n";
  writeFiles(dir, { ".git/hooks/pre-commit": own });
  chmodSync(join(dir, ".git/hooks/pre-commit"), 0o755);
  expect((await json("init", "--hooks")).hook).toEqual({
    status: "installed",
    path: join(dir, ".git/hooks/commit-msg"),
  });
  expect(readFileSync(join(dir, ".git/hooks/pre-commit"), "utf8")).toBe(own);

  writeFiles(dir, { "feature_list.json": list(true) });
  expect(() => git(dir, "commit", "-am", "Tick")).toThrow(/feature_list.json changes the progress of 1 by hand/);
  expect(existsSync(join(dir, ".git/ran"))).toBe(true);
  git(dir, "checkout", "-qb", "other");
  git(dir, "commit", "--no-verify", "-qam", "Tick");
  git(dir, "checkout", "-q", "main");
  git(dir, "merge", "--no-ff", "-qm", "Merge", "other");
  commit(dir, { "feature_list.json": list(true, false), "README.md": "- [x] Mine\n" });

  // Edited and not committed, so it is marked in the checkout.
  writeFiles(dir, { "feature_list.json": `${list(true, false)}\n` });
  const { orchestrator } = mockProject({ dir });
  await orchestrator.build({});
  expect(await orchestrator.close()).toMatchObject({ closed: true });
  git(dir, "commit", "-qam", "Record progress");
  expect(git(dir, "show", "HEAD:feature_list.json")).not.toContain('"passes": false');
});

test("hooks go where core.hooksPath and husky look, and never into a folder that other repositories share", async () => {
  const { dir, json } = await cliProject();
  git(dir, "config", "core.hooksPath", ".husky/_");
  const path = join(dir, ".husky/pre-commit");
  expect((await json("init", "--hooks")).hook).toEqual({ status: "installed", path });
  expect(readFileSync(path, "utf8")).not.toContain(process.execPath);
  expect((await json("init", "--hooks")).hook).toEqual({ status: "present", path });

  const shared = scratch();
  git(dir, "config", "core.hooksPath", shared);
  expect(await json("init", "--hooks")).toMatchObject({ exitCode: 1, hook: { status: "refused" } });
  expect(existsSync(join(shared, "pre-commit"))).toBe(false);
});
