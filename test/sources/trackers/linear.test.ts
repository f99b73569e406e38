import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changesFor } from "../../../src/sources/trackers/changes.ts";
import { settleAll } from "../../../src/sources/trackers/owed.ts";
import { cliProject, until } from "../../support/cli.ts";
import { git, scratch, writeFiles } from "../../support/repo.ts";
import { isMutation, startLinear } from "./linear-server.ts";
import { specOf, trackedProject, useEnv } from "./support.ts";

const HOSTILE = "Fixes #7 and ENG-9, @owner https://linear.app/acme/profiles/owner";

async function linearWith(teams) {
  const linear = await startLinear(teams);
  useEnv(linear.env);
  return linear;
}

test("a spec becomes a project, a clone carries on from it, and discard reopens what was finished", async () => {
  const linear = await linearWith();
  const features = [
    ["cart", { priority: 1, category: "frontend", test_steps: "1. Open the_cart\n2. Ask @owner" }],
    ["checkout", { priority: 3, depends_on: "feature_1" }],
  ];
  const project = trackedProject({ files: { "app_spec.txt": specOf(features) }, summary: HOSTILE });
  const first = await project.orchestrator.build({ spec: "app_spec.txt", tracker: "linear" }, { maxSessions: 1 });
  expect(first.status).toBe("paused");

  const [cart, checkout, meta] = linear.issues;
  expect(linear.projects.map(({ name }) => name)).toEqual(["Shop"]);
  expect(linear.issues.map(({ title, priority }) => [title, priority])).toEqual([
    ["cart", 1],
    ["checkout", 3],
    ["[META] Project Progress Tracker", 0],
  ]);
  expect(cart.description).toContain("## Test steps\n\n1. Open the\\_cart");
  expect(cart.labelIds).toEqual([linear.labels.find(({ name }) => name === "frontend").id]);
  expect(linear.relations).toMatchObject([{ type: "blocks", issueId: cart.id, relatedIssueId: checkout.id }]);
  expect([cart.history, checkout.history]).toEqual([["Next", "Doing", "Shipped"], ["Next"]]);
  expect(linear.said(cart)).toEqual([expect.stringContaining(`Commit \`${first.state.history[0].commit}\`: Fixes`)]);
  expect(linear.said(cart)[0]).toContain("Proof: ");
  expect(linear.said(meta)).toEqual([expect.stringMatching(/Sitting 1 .*paused[\s\S]*Landed: ENG-1/)]);
  expect([cart.description, ...linear.said(cart)].join()).not.toMatch(/@owner|linear\.app|#7/);
  expect(git(project.dir, "log", "--format=%B", first.branch)).not.toMatch(/Fixes #7|@owner/);
  expect(git(project.dir, "status", "--porcelain")).toBe("");
  const marker = JSON.parse(git(project.dir, "show", `${first.branch}:.linear_project.json`));
  expect(marker).toMatchObject({ project_id: linear.projects[0].id, meta_issue_id: meta.id, total_issues: 2 });

  const dir = join(scratch(), "clone");
  git(project.dir, "clone", "-q", "--branch", first.branch, ".", dir);
  writeFiles(dir, { "more.xml": specOf([...features, ["search"]]) });
  const clone = trackedProject({ dir, runner: "shell" });
  const second = await clone.orchestrator.build({ newSpec: "more.xml" });
  expect(second.status).toBe("approved");
  expect(clone.built().sort()).toEqual(["ENG-2", "part-1"]);
  expect(clone.calls("developer")[0].prompt + clone.calls("developer")[0].system).toContain("A small shop.");
  const states = () =>
    linear.issues.filter((issue) => issue !== meta).map(({ title, state }) => `${title} ${state.name}`);
  expect(states()).toEqual(["cart Shipped", "checkout Shipped", "search Shipped"]);

  linear.before = (request) => (isMutation(request) ? { status: 503, body: "down" } : undefined);
  expect((await clone.orchestrator.discard()).untold).toContain("slipway sync");
  await expect(clone.orchestrator.build({})).rejects.toThrow("has yet to hear");
  linear.before = undefined;
  expect(await settleAll(dir)).toEqual({ sent: [second.run], owed: [] });
  expect(states()).toEqual(["cart Shipped", "checkout Next", "search Next"]);
  expect(linear.said(checkout).at(-1)).toContain("discarded");
  expect(linear.said(meta)).toHaveLength(2);

  const onMain = join(scratch(), "main");
  git(project.dir, "clone", "-q", ".", onMain);
  const third = trackedProject({ dir: onMain, runner: "shell", person: { approve: async () => undefined } });
  const { tasks, state } = await third.orchestrator.build({ spec: "app_spec.txt", tracker: "linear" });
  expect([tasks, state.intakes[0].tasks.map(({ id }) => id)]).toEqual([[], ["ENG-2", "ENG-4"]]);
  expect([linear.projects.length, linear.issues.length]).toEqual([1, 4]);
  expect(third.notes()).toContain("is not in HEAD");
});

test("what people do in Linear during a run is honoured", async () => {
  const linear = await linearWith();
  linear.addProject({ name: "Backlog" });
  const add = (title, priority, more) => linear.addIssue({ title, priority, ...more });
  const [old, blocker, blocked, urgent, unwanted] = [
    add("old", 0, { state: "Shipped" }),
    add("blocker", 4),
    add("blocked", 4),
    add("urgent", 1),
    add("unwanted", 2),
  ];
  linear.block(blocker, blocked);
  linear.block(add("elsewhere", 1, { projectId: null }), add("blocked from outside", 1));
  add("untriaged", 1, { state: "Inbox" });
  linear.comment(blocker, "From a bot.", { user: null, botActor: { type: "github" } });
  linear.comment(blocker, "From a bot. It has a seat.", { user: { name: "Agent", app: true } });
  const project = trackedProject({
    async onTask({ task, prompt }) {
      if (task !== urgent.identifier || prompt.includes("Use pence.")) return;
      linear.edit(unwanted, { state: "Binned" });
      linear.edit(blocker, { priority: 2, description: "Make it blue." });
      linear.edit(old, { state: "Next", priority: 3 });
      add("late", 4, { state: "Someday" });
      linear.comment(urgent, "Use pence.");
      await until(
        () =>
          project.events.some(({ text }) => text?.includes("Use pence.")) &&
          project.events.filter(({ type }) => type === "plan.approved").length > 1,
      );
    },
  });
  const { status, state } = await project.orchestrator.build({ project: "backlog" }, { lanes: 1 });
  expect(status).toBe("approved");
  const order = project.built();
  expect(order.slice(0, 4)).toEqual(["ENG-4", "ENG-4", "ENG-2", "ENG-1-v2"]);
  expect(order.slice(4).sort()).toEqual(["ENG-3", linear.titled("late").identifier].sort());
  expect(project.calls("planner")).toEqual([]);
  expect(project.calls("developer")[2].prompt).toContain("Make it blue.");
  expect(project.calls("developer")[2].prompt).not.toContain("From a bot.");
  expect(state.tasks.get("ENG-5").status).toBe("skipped");
  expect(unwanted.history).toEqual(["Next", "Binned"]);
  expect(project.notes()).toContain("2 issues (ENG-7, ENG-8)");
  for (const issue of [old, blocker, blocked, urgent, linear.titled("late")]) expect(issue.state.name).toBe("Shipped");

  await project.orchestrator.close();
  expect(existsSync(join(project.dir, ".linear_project.json"))).toBe(true);
});

test("an outage delays the updates and not the build; a question is answered, and work reopened, from Linear", async () => {
  const linear = await linearWith();
  useEnv({ LINEAR_TEAM_ID: "ENG" });
  linear.before = () => ({ status: 502, body: "Bad gateway" });
  const project = trackedProject({
    files: { "app_spec.txt": specOf([["cart"], ["tax"]]) },
    onTask: ({ task, prompt }) =>
      task === "part-2" && !prompt.includes("A fifth.")
        ? { outcome: "blocked", summary: "Stuck.", question: "Which rate?" }
        : undefined,
  });
  const build = () => project.orchestrator.build({ spec: "app_spec.txt", tracker: "linear" });
  expect((await build()).tasks.map(({ status }) => status)).toEqual(["landed", "parked"]);
  expect(project.notes()).toMatch(/not working[\s\S]*slipway sync/);

  const reset = Date.now() + 500;
  const errors = [{ message: "Rate limit exceeded", extensions: { code: "RATELIMITED" } }];
  const headers = { "x-ratelimit-requests-remaining": "0", "x-ratelimit-requests-reset": String(reset) };
  linear.before = () => ({ status: 400, headers, body: { errors } });
  expect((await settleAll(project.dir)).owed[0].problem).toContain("rate limit");
  linear.before = undefined;
  await settleAll(project.dir);
  const [cart, tax, meta] = linear.issues;
  expect([cart.state.name, tax.state.name]).toEqual(["Shipped", "Doing"]);
  expect(linear.said(tax)).toEqual([expect.stringContaining("Which rate?")]);

  linear.comment(tax, "A fifth.");
  linear.edit(cart, { state: "Next" });
  linear.comment(cart, "The total is wrong.");
  expect((await build()).status).toBe("approved");
  expect(project.calls("developer").find(({ task }) => task === "ENG-1-v2").prompt).toContain("The total is wrong.");
  expect([cart.state.name, tax.state.name]).toEqual(["Shipped", "Shipped"]);
  expect(linear.said(cart).filter((body) => body.includes("Done"))).toHaveLength(2);
  expect(linear.said(meta)).toHaveLength(2);
  expect(linear.issues).toHaveLength(3);
});

test("features that share a task are edited and cancelled one by one", async () => {
  const linear = await linearWith();
  const planner = () => ({ tasks: [{ id: "all", detail: "Build the shop.", depends: [], covers: ["1", "2"] }] });
  const spec = specOf([["cart"], ["tax"]]);
  const project = trackedProject({
    files: { "app_spec.txt": spec },
    roles: { planner },
    person: { approve: async () => undefined },
  });
  expect((await project.orchestrator.build({ tracker: "linear" })).status).toBe("paused");
  const [cart, tax] = linear.issues;
  linear.edit(cart, { description: "It holds ten items." });
  linear.edit(tax, { archivedAt: "2026-01-02T00:00:00.000Z", trashed: true });
  const { status, state } = await project.orchestrator.resume({ yes: true });
  expect([status, [...state.criteria.keys()], project.built()]).toEqual(["approved", ["1"], ["all"]]);
  expect(project.calls("qa")[0].prompt).toContain("It holds ten items.");
  expect(project.calls("developer")[0].prompt).toContain("Criterion 2 is no longer wanted");
  expect([cart.state.name, tax.history, linear.issues.length]).toEqual(["Shipped", ["Next"], 3]);
});

test("an issue that QA does not pass never reaches Done", async () => {
  const linear = await linearWith();
  const { id } = linear.addProject({ name: "Backlog" });
  const issue = linear.addIssue({ title: "cart" });
  const meta = linear.addIssue({ title: "Progress" });
  const qa = () => ({ criteria: [{ id: "ENG-1", result: "unverified", evidence: "Could not run it." }], findings: [] });
  const project = trackedProject({ roles: { qa } });
  writeFiles(project.dir, {
    ".linear_project.json": JSON.stringify({ project_id: id, meta_issue_id: meta.id, api_url: "https://example.com" }),
  });
  const { status, branch } = await project.orchestrator.build({});
  expect(status).toBe("rejected");
  expect(issue.history).toEqual(["Next", "Doing"]);
  expect(linear.said(meta)).toEqual([expect.stringContaining("rejected")]);
  expect(git(project.dir, "ls-tree", "--name-only", branch)).not.toContain(".linear_project.json");
});

test("a change that comes too late is named, and a fix for an issue at Done is not called off", async () => {
  const linear = await linearWith();
  linear.addProject({ name: "Backlog" });
  const cart = linear.addIssue({ title: "cart" });
  const project = trackedProject({
    onEvent(event) {
      project.events.push(event);
      if (event.type === "run.finished") linear.addIssue({ title: "tax" });
    },
  });
  const { state } = await project.orchestrator.build({ project: "Backlog" });
  expect([cart.state.name, project.notes()]).toEqual(["Shipped", expect.stringContaining("takes them in")]);

  const fix = { id: "fix-1", kind: "fix", detail: "It has broken since.", depends: [], covers: ["ENG-1"] };
  state.tasks.set(fix.id, { ...state.tasks.get("ENG-1"), task: fix, status: "waiting", landing: undefined });
  state.criteria.get("ENG-1").tasks.push(fix.id);
  const droppedAt = (status) =>
    changesFor(state, new Map([[cart.id, { id: cart.id, status, blockers: [] }]])).flatMap(
      ({ dropped = [] }) => dropped,
    );
  expect([droppedAt("done"), droppedAt("cancelled")]).toEqual([[], ["ENG-1"]]);
});

test("the command line starts a new folder from a project's address", async () => {
  const linear = await startLinear();
  linear.addProject({ name: "Backlog" });
  linear.addIssue({ title: "cart" });
  const project = await cliProject({ dir: join(scratch(), "new"), env: linear.env });
  const address = "https://linear.app/acme/project/backlog-0123456789ab/overview";
  expect(await project.json("build", "-C", project.dir, "--project", address)).toMatchObject({
    run: "backlog",
    exitCode: 3,
  });
  expect(await project.json("discard")).toMatchObject({ exitCode: 0 });
  expect(linear.said(linear.titled("[META]"))).toEqual([expect.stringContaining("waits for approval")]);
});

test("what is missing or wrong is named before anything is spent", async () => {
  const linear = await linearWith(["ENG", "OPS"]);
  const project = trackedProject({ files: { "shop.xml": specOf([["cart"]]) } });
  const build = (input = { spec: "shop.xml" }) => project.orchestrator.build({ tracker: "linear", ...input });
  const refusal = async (env, input) => {
    useEnv({ ...linear.env, ...env });
    const error = await build(input).catch((thrown) => thrown);
    return `${error.name}: ${error.message} ${error.hint}`;
  };
  expect(await refusal({})).toMatch(/^UsageError: .*several teams.*ENG \(Team ENG\), OPS/);
  expect(await refusal({ LINEAR_TEAM_ID: "WEB" })).toContain("no team WEB");
  expect(await refusal({ LINEAR_API_KEY: "" })).toContain("LINEAR_API_KEY is not set");
  expect(await refusal({ LINEAR_API_KEY: "wrong" })).toContain("Check LINEAR_API_KEY");
  expect(await refusal({ LINEAR_API_URL: "ftp://127.0.0.1" })).toContain("must be an https address");
  expect(await refusal({}, { project: "Nope" })).toContain("no project Nope");
  expect(await refusal({}, {})).toContain("no .linear_project.json");
  expect(await refusal({}, { label: "bug" })).toContain("Name one tracker");
  expect(project.calls()).toEqual([]);

  const person = { answer: async () => ["ops"], approve: async () => undefined };
  await trackedProject({ dir: project.dir, person }).orchestrator.build({ spec: "shop.xml", tracker: "linear" });
  expect(linear.issues.map(({ identifier }) => identifier)).toEqual(["OPS-1", "OPS-2"]);
});
