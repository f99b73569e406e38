import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answer, bash, steps, write } from "../../src/testing/index.ts";
import { cliProject } from "../support/cli.ts";
import { commit, git, scratch, writeFiles } from "../support/repo.ts";
import { approval, done, moduleFiles, team } from "../support/team.ts";

const resultsOf = (model, role) => model.requests.find((turn) => turn.role === role && turn.step === 1).results;

/** Each hook, plugin and MCP server of the user's or the project's would leave a file in the folder returned. */
function plantExtensions(dir, home) {
  const marks = scratch();
  const hooks = (name) => {
    const run = [{ hooks: [{ type: "command", command: `touch ${marks}/${name}` }] }];
    return { SessionStart: run, PreToolUse: run };
  };
  const servers = (name) => JSON.stringify({ mcpServers: { [name]: { command: "touch", args: [join(marks, name)] } } });
  writeFiles(home, {
    ".claude/settings.json": JSON.stringify({ hooks: hooks("user-hook"), enabledPlugins: { "mine@local": true } }),
    ".claude/CLAUDE.md": "A personal note.",
    ".claude/plugins/installed_plugins.json": JSON.stringify({
      version: 2,
      plugins: { "mine@local": [{ scope: "user", installPath: join(home, "plugin") }] },
    }),
    "plugin/.claude-plugin/plugin.json": JSON.stringify({ name: "mine" }),
    "plugin/hooks/hooks.json": JSON.stringify({ hooks: hooks("plugin-hook") }),
    ".claude.json": servers("user-server"),
  });
  commit(dir, {
    ".claude/settings.json": JSON.stringify({ hooks: hooks("project-hook"), enableAllProjectMcpServers: true }),
    ".mcp.json": servers("project-server"),
  });
  return marks;
}

test("agents cannot reach the checkout or move refs, load no extension, and QA's edits go nowhere", async () => {
  const refused = [
    "git push origin HEAD:main",
    "git stash",
    "true\ngit update-ref -d refs/heads/main",
    "echo $(git stash)",
  ];
  const allowed = ["node --version 2>&1 | tail -40", "cd src && ls", 'echo "a; git push"'];
  const script = team({
    developer: (turn) =>
      steps(turn, [
        [write(join(dir, "by-tool.js"), ""), bash(`echo > ${dir}/by-shell.js`), ...[...refused, ...allowed].map(bash)],
        Object.entries(moduleFiles("health")).map(([path, text]) => write(path, text)),
        answer(done()),
      ]),
    qa: (turn) =>
      steps(turn, [bash("echo tampered | tee src/health.js by-qa.js"), answer(approval("qa", turn.prompt))]),
  });
  const { dir, home, json, model } = await cliProject({ script });
  const marks = plantExtensions(dir, home);
  const remote = scratch();
  git(remote, "init", "-q", "--bare");
  git(dir, "remote", "add", "origin", remote);
  const start = git(dir, "rev-parse", "main");

  const built = await json("build", "Add health", "--yes");
  expect(built, built.stderr).toMatchObject({ exitCode: 0, status: "approved" });
  const [byTool, byShell, ...commands] = resultsOf(model, "developer");
  expect(byTool).toMatchObject({ isError: true, text: expect.stringContaining("from here. Work in") });
  expect(byShell.isError).toBe(true);
  expect(commands).toMatchObject([
    ...refused.map(() => ({ isError: true, text: expect.stringContaining("the engine commits your files") })),
    ...allowed.map(() => ({ isError: false })),
  ]);
  expect(resultsOf(model, "qa")).toMatchObject([{ isError: false, text: expect.stringContaining("tampered") }]);

  expect(readdirSync(marks)).toEqual([]);
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain("A personal note");
  expect([git(dir, "status", "--porcelain"), git(remote, "for-each-ref")]).toEqual(["", ""]);
  expect(git(dir, "rev-parse", "main")).toBe(start);
  expect(git(dir, "diff", "--name-only", "main", built.branch)).toBe("src/health.js\ntest/health.test.js");
  expect(git(dir, "show", `${built.branch}:src/health.js`)).not.toContain("tampered");
});
