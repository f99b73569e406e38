import { appendFileSync, cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acrossProjects, MockProvider } from "../../src/index.ts";
import { own, scripted, sprints } from "../goals/support.ts";
import { cliProject, until } from "../support/cli.ts";
import { git, makeRepo, scratch, writeFiles } from "../support/repo.ts";
import { NODE_PROJECT, planOf, team } from "../support/team.ts";

/** By name: the owner of its remote. */
function projects(owners) {
  const [dir, template] = [scratch(), makeRepo(NODE_PROJECT)];
  for (const [name, owner] of Object.entries(owners)) {
    cpSync(template, join(dir, name), { recursive: true });
    if (owner) git(join(dir, name), "remote", "add", "origin", `git@example.com:${owner}/${name}.git`);
  }
  return dir;
}

const states = ({ projects }) => Object.fromEntries(projects.map(({ name, status }) => [name, status]));

test("portfolio ranks quick wins across one's own projects, past foreign and broken ones, and pays once", async () => {
  const dir = projects({ blog: "Me", fork: "ann", shop: undefined });
  mkdirSync(join(dir, "broken", ".git"), { recursive: true });
  writeFiles(dir, { "blog/.dev/roadmap.md": "# Blog\n" });
  const portfolio = ({ prompt }) => ({
    goal: "To be | used.",
    stack: ["Node"],
    state: "Early.",
    quickWins: [{ title: "Add a README", impact: prompt.includes("# Blog") ? "low" : "high", effort: "minutes" }],
  });
  const script = team(scripted(sprints([], { portfolio })));
  const { json, slipway, sessions } = await cliProject({ dir, script, env: { AUTOPILOT_GIT_USER: "me" } });

  const index = await json("portfolio", "--scan", ".");
  expect([index.exitCode, states(index)], index.stderr).toEqual([
    1,
    { blog: "done", broken: "error", fork: "skipped", shop: "done" },
  ]);
  expect(index.quickWins.map(({ project }) => project)).toEqual(["shop", "blog"]);
  expect(sessions("roadmap")).toHaveLength(1);
  expect(own(dir, "portfolio.md")).toMatch(/\| 1 \| shop \|[\s\S]*To be \\\| used[\s\S]*\| fork \| It belongs to ann/);

  const paid = sessions().length;
  expect((await slipway("portfolio", "blog", "shop")).stdout).toMatch(/2 projects: 2 done[\s\S]*shop +high +minutes/);
  expect(sessions()).toHaveLength(paid);
  expect((await json("usage", "--scan", ".")).costUsd).toBeCloseTo(index.costUsd, 4);
});

test("sprint --scan builds where there is a plan, and status --scan gives one table", async () => {
  const dir = projects({ a: undefined, fork: "ann", idle: undefined });
  writeFiles(dir, { "a/.dev/sprint.md": planOf({ cart: [] }) });
  const { json, slipway } = await cliProject({ dir, runner: "shell" });

  const built = await json("sprint", "--auto-approve", "--scan", ".");
  expect([built.exitCode, states(built)], built.stderr).toEqual([
    0,
    { a: "approved", fork: "skipped", idle: "skipped" },
  ]);
  expect((await slipway("status", "--scan", ".", "--all")).stdout).toMatch(
    /^PROJECT +STATE +COST +DETAIL\na +approved +\$.*1 of 1 task\nfork +idle.*\nidle +idle/,
  );
  expect((await json("clean", "--scan", ".")).projects[0].removed.length).toBeGreaterThan(0);
  expect(await json("plan", "--scan", ".", "-C", "a")).toMatchObject({ exitCode: 2 });
});

test("fifty repositories, some foreign and some broken, make one table", async () => {
  const names = Array.from({ length: 45 }, (_, n) => `p${n}`);
  const dir = projects(Object.fromEntries(names.map((name) => [name, undefined])));
  for (const name of names.slice(0, 10))
    appendFileSync(join(dir, name, ".git/config"), '[remote "origin"]\nurl = https://example.com/ann/p\n');
  for (let n = 0; n < 5; n += 1) mkdirSync(join(dir, `broken${n}`, ".git"), { recursive: true });
  const { slipway, model } = await cliProject({ dir, env: { SLIPWAY_GIT_USER: "me" } });

  const { stdout } = await slipway("status", "--scan", ".");
  expect(stdout.match(/^\w+ +(idle|skipped|error) +- +\S/gm)).toHaveLength(50);
  expect(stdout).toContain("50 projects: 5 error, 10 skipped, 35 idle.");
  expect(model.requests).toEqual([]);
});

test("projects share one limit on sessions and one cap, and the same call goes on", async () => {
  const scan = projects({ a: undefined, b: undefined, c: undefined, d: undefined });
  const { researcher, roadmap } = sprints([]);
  const tokens = { inputTokens: 1, outputTokens: 1, cacheReadTokens: 0, cacheWriteTokens: 0 };
  let [running, most] = [0, 0];
  const paid = (give) => async (request) => {
    most = Math.max(most, ++running);
    await until(() => most >= 2);
    // A third session would have time to start.
    await new Promise((resolve) => setTimeout(resolve, 50));
    request.onEvent({ type: "usage", usage: { ...tokens, calls: 1, costUsd: 1 } });
    running -= 1;
    return give();
  };
  const provider = new MockProvider({ researcher: paid(researcher), roadmap: paid(roadmap) });
  const errands = ["x", "y", "z"].map((id) => ({ id, role: "researcher", prompt: id, file: `${id}.md` }));
  const run = (budgetUsd) =>
    acrossProjects({ scan, provider, lanes: 2, budgetUsd }, ({ orchestrator, signal }) =>
      orchestrator.errands({ title: "Notes", errands }, { signal }),
    );

  const capped = await run(1.5);
  const reason = "The shared cap of $1.50 was reached.";
  expect([capped.capped, capped.projects[0].result.reasons]).toEqual([reason, [reason]]);
  expect(capped.costUsd).toBeLessThanOrEqual(3);
  const finished = capped.projects.filter(({ result }) => result?.ended).length;
  const rest = await run(100);
  expect(rest.projects.map(({ result }) => result.status)).toEqual(Array(4).fill("approved"));
  expect([capped.costUsd + rest.costUsd, most]).toEqual([12 + 3 * finished, 2]);
});
