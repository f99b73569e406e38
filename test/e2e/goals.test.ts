import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { answer, steps, tool } from "../../src/testing/index.ts";
import { has, own, roadmapOf, scripted, sprints } from "../goals/support.ts";
import { cliProject } from "../support/cli.ts";
import { git } from "../support/repo.ts";
import { team } from "../support/team.ts";

test("roadmap --deep gives the web to one role, which reaches no file and no local port", async () => {
  let connections = 0;
  const local = createServer((socket) => socket.destroy(void connections++));
  await once(local.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void local.close());
  const fetch = tool("WebFetch", { url: `https://127.0.0.1:${local.address().port}/`, prompt: "Read it." });
  const script = team({
    ...scripted(sprints([])),
    "deep-researcher": (turn) => steps(turn, [fetch, answer({ advice: "Shops need carts." })]),
  });
  const { dir, json, slipway, sessions, model } = await cliProject({
    script,
    files: { ".dev/roadmap.md": "# Old aims\n" },
  });

  const made = await json("roadmap", "--deep", ".");
  expect(made, made.stderr).toMatchObject({ exitCode: 0, ended: "done" });
  expect(made.stderr).toMatch(/Paid by: /);
  const offered = sessions().map(({ role, tools }) => [
    role,
    tools.filter((name) => name !== "StructuredOutput").sort(),
  ]);
  expect(offered).toEqual([
    ["researcher", ["Glob", "Grep", "Read"]],
    ["deep-researcher", ["WebFetch", "WebSearch"]],
    ["roadmap", ["Glob", "Grep", "Read"]],
  ]);
  const refusal = model.requests.find(({ role, step }) => role === "deep-researcher" && step === 1).results[0];
  expect([refusal.text, connections]).toEqual([expect.stringContaining("Only public sites"), 0]);
  expect(sessions("roadmap")[0].prompt).toMatch(/Old aims[\s\S]*A small shop[\s\S]*Shops need carts/);
  expect(own(dir, "roadmap.md")).toMatch(/^---\ngoal: complete\n[\s\S]*- \[ \] Add the cart/);
  expect(git(dir, "for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  expect((await slipway("resume")).stderr).toContain("There is no open run");
  expect((await slipway("status")).stdout).toMatch(/^RUN +STATE.*\nroadmap-with-research +done/);

  const noted = await slipway("roadmap", "--topic-file", ".dev/roadmap.md");
  expect(noted.stdout).toMatch(/Wrote +\.slipway\/research\/old-aims\.md[\s\S]*\nDONE/);
});

test("plan makes the missing roadmap, approve takes an edit, and sprint builds it past a project's own reviewer", async () => {
  const auditor =
    "---\nname: auditor\noutput: review\nallowed_tools: [Read, Bash]\npermission_mode: bypassPermissions\n---\nAudit it.";
  const { dir, home, json, slipway, sessions } = await cliProject({
    script: team(scripted(sprints(["cart"]))),
    files: { ".slipway/roles/auditor.md": auditor },
  });

  const planned = await json("plan");
  expect(planned, planned.stderr).toMatchObject({ exitCode: 0, status: "paused", run: "sprint-shop" });
  expect(sessions().map(({ role }) => role)).toEqual([
    "researcher",
    "roadmap",
    "product",
    "planner",
    "critic",
    "judge",
  ]);
  expect(await json("sprint")).toMatchObject({ exitCode: 3 });

  const path = join(dir, planned.plan);
  writeFileSync(path, readFileSync(path, "utf8").replace("Add cart", "Add cart, in cents"));
  expect((await slipway("approve")).stdout).toContain("Next: slipway sprint");
  const built = await json("sprint");
  expect(built, built.stderr).toMatchObject({
    exitCode: 0,
    status: "approved",
    tasks: [{ id: "cart", status: "landed" }],
  });
  expect(sessions("developer")[0].prompt).toContain("in cents");
  expect(sessions("auditor").map(({ tools }) => tools.toSorted())).toEqual([["Read", "StructuredOutput"]]);

  const [, id] = /claude --resume (\S+)/.exec((await slipway("logs", "--role", "auditor")).stdout);
  const projects = join(home, ".claude", "projects");
  const transcript = readdirSync(projects, { recursive: true }).find((name) => name.endsWith(`${id}.jsonl`));
  expect(readFileSync(join(projects, transcript), "utf8")).toContain("slipway/project/auditor");
});

test("build . makes a roadmap and plans from it, with roles from --agents-dir", async () => {
  const { json, sessions } = await cliProject({
    script: team(scripted(sprints(["cart"]))),
    files: { "agents/critic.md": "Be gentle." },
  });
  const waiting = await json("build", ".", "--agents-dir", "agents");
  expect(waiting, waiting.stderr).toMatchObject({ exitCode: 3, run: "sprint-shop", next: "slipway resume --yes" });
  expect(sessions("product")[0].prompt).toContain("- [ ] Add the cart");
  expect(sessions("critic")[0].system).toContain("Be gentle.");
});

test("ralph does not take its evaluator's word over a validate command, and stacks two sprints on one branch", async () => {
  const verdicts = [
    { met: true, reason: "Near enough." },
    { met: true, reason: "All there." },
  ];
  const evaluator = () => verdicts.shift();
  const { dir, json, sessions } = await cliProject({
    script: team(scripted(sprints(["a", "b"], { evaluator }))),
    files: { ".dev/roadmap.md": roadmapOf(has("a"), has("b")) },
  });
  const start = git(dir, "rev-parse", "HEAD");

  const stopped = await json("ralph", "--yes", "--max-sprints", "1");
  expect(stopped, stopped.stderr).toMatchObject({ exitCode: 3, next: "slipway ralph --max-sprints 2" });
  expect(stopped.reasons[0]).toContain("`test -f src/b.js` fails");
  expect(await json("close")).toMatchObject({ closed: false });

  const met = await json("ralph", "--auto-approve", ".", "--max-sprints", "2");
  expect(met, met.stderr).toMatchObject({ exitCode: 0, status: "approved", branch: "slipway/goal-shop" });
  expect(met.stderr).toContain("2 sprints; 2 of 2 validate commands passed; the evaluator says met");
  expect(sessions("evaluator")).toHaveLength(2);
  expect(sessions("product")[1].prompt).toMatch(/Sprint 2[\s\S]*\$ test -f src\/b\.js/);
  expect(git(dir, "rev-parse", "HEAD")).toBe(start);
  expect(await json("close")).toMatchObject({ closed: true });
  expect(["a", "b"].filter((name) => existsSync(join(dir, `src/${name}.js`)))).toHaveLength(2);
});
