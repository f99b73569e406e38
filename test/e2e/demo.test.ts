import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliProject } from "../support/cli.ts";
import { git, scratch, writeFiles } from "../support/repo.ts";

test("the demo mends a red check and a finding in parallel lanes, with none of the user's keys or config", async () => {
  const dir = scratch();
  const { json, slipway, home, model, events } = await cliProject({ dir, env: { ANTHROPIC_API_KEY_1: "the-users" } });
  writeFiles(home, {
    ".config/slipway/config.toml": "budget_usd = 0.0001\n",
    ".gitconfig": "[user]\nname = The User\n",
  });

  const demo = await json("demo", "-C", dir);
  expect(demo, demo.stderr).toMatchObject({ exitCode: 0, status: "approved", scripted: true, dir });
  expect(demo.stderr).toContain("the model is scripted");
  expect(demo.stderr).toContain("4 criteria: 4 proved");
  expect(demo.stderr).toContain(`slipway close -C ${dir}`);
  expect(demo.tasks.map(({ status }) => status)).toEqual(Array(5).fill("landed"));
  expect(events().filter(({ type }) => type === "task.returned")).toMatchObject([{ task: "add-book" }]);
  const firstSubmission = events().findIndex(({ type }) => type === "task.submitted");
  const early = events().slice(0, firstSubmission);
  expect(early.filter(({ step }) => step?.kind === "develop")).toHaveLength(3);

  expect(model.requests).toEqual([]);
  expect(readdirSync(home).sort()).toEqual([".config", ".gitconfig"]);
  expect(git(dir, "log", "--all", "--format=%an")).not.toContain("The User");
  expect(git(dir, "worktree", "list").split("\n")).toHaveLength(1);

  expect((await slipway("diff", "-C", dir)).stdout).toContain("+++ b/test/search-box.test.js");
  expect(await json("close", "-C", dir)).toMatchObject({ exitCode: 0, closed: true });
  expect(readFileSync(join(dir, "src/features/search.js"), "utf8")).toContain("escapeHtml(wanted(query))");
});

test("the demo leaves a folder that holds files alone", async () => {
  const { json, dir } = await cliProject();
  expect(await json("demo", "-C", ".")).toMatchObject({ exitCode: 2, reasons: [expect.stringMatching(/not empty/)] });
  expect(existsSync(join(dir, "server.js"))).toBe(false);
});
