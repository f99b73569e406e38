import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseSource } from "../../src/sources/read.ts";
import { cliProject } from "../support/cli.ts";
import { mockProject } from "../support/mock.ts";
import { commit, git, writeFiles } from "../support/repo.ts";
import { featuresIn, oneTaskPlanner, xmlSpec } from "../support/specs.ts";
import { criteriaIn, planOf } from "../support/team.ts";

const json = (value) => `${JSON.stringify(value, null, "\t")}\n`;
const [OLD, NEW] = ["Add two whole numbers", "Take one number from another"];

/** In each, the first item is ticked, and the second needs it. */
const BACKLOGS = [
  {
    name: "feature_list.json",
    tracked: true,
    text: json([
      { id: 1, description: OLD, passes: true, owner: "kept" },
      { id: 2, description: NEW, passes: false, dependencies: [1] },
    ]),
  },
  {
    name: "prd.json",
    tracked: false,
    text: json({
      project: "Kit",
      userStories: [
        { id: "US-1", title: OLD, acceptanceCriteria: ["2 and 2 give 4"], passes: true },
        { id: "US-2", title: NEW, acceptanceCriteria: ["4 less 2 gives 2"], passes: false },
      ],
    }),
  },
  {
    name: ".taskmaster/tasks/tasks.json",
    tracked: true,
    text: json({
      tasks: [
        { id: 1, title: OLD, description: OLD, status: "done", dependencies: [] },
        { id: 2, title: NEW, description: NEW, status: "pending", dependencies: [1] },
      ],
    }),
  },
  {
    name: "specs/001/tasks.md",
    tracked: true,
    text: `# Tasks: Kit\n\n## Phase 1: Core\n\n- [x] T001 ${OLD}\n- [ ] T002 ${NEW}\n`,
  },
  { name: "TODO.md", tracked: false, text: `# To do\r\n\r\n- [x] ${OLD}\r\n- [ ] ${NEW}\r\n` },
];

test.each(BACKLOGS)("$name is carried on and marked (tracked: $tracked)", async ({ name, tracked, text }) => {
  const { dir, orchestrator, calls } = mockProject({ files: tracked ? { [name]: text } : {} });
  writeFiles(dir, { [name]: text });
  const here = () => readFileSync(join(dir, name));

  const built = await orchestrator.build({ spec: name });
  expect(built.status, built.reasons.join()).toBe("approved");
  expect(calls("developer")).toHaveLength(1);
  expect(calls("developer")[0].prompt).toContain(NEW);
  expect(criteriaIn(calls("qa")[0].prompt)).toHaveLength(1);
  expect(here().toString()).toBe(text);
  expect(git(dir, "diff", "--name-only", "HEAD", built.branch, "--", name)).toBe(tracked ? name : "");

  await orchestrator.close();
  expect(parseSource(here(), name)).toMatchObject({ items: 2, done: 2 });
  const [firstItem] = text.split(NEW);
  expect(here().toString()).toContain(firstItem.slice(0, firstItem.lastIndexOf("\n")));

  const spent = calls().length;
  expect((await orchestrator.build({ spec: name })).status).toBe("approved");
  expect(calls()).toHaveLength(spent);
});

test("a backlog that was all done is read afresh, from the new HEAD, with the spec beside it as context", async () => {
  const done = { id: 1, description: OLD, passes: true };
  const { dir, orchestrator, calls } = mockProject({
    files: { "feature_list.json": json([done]), "app_spec.txt": xmlSpec([OLD], { overview: "It uses BigInt." }) },
  });
  expect((await orchestrator.build({})).status).toBe("approved");
  const head = commit(dir, { "feature_list.json": json([done, { id: 2, description: NEW, passes: false }]) });

  const { state } = await orchestrator.build({}, { yes: false });
  expect(state.charter).toMatchObject({ base: head, run: "feature-list" });
  expect(calls("planner")[0].prompt).toContain("It uses BigInt.");
});

test("a partial close of a paused run marks what was verified, so it is not built again", async () => {
  const { dir, orchestrator } = mockProject({ files: { "app_spec.txt": xmlSpec(["add", "subtract"]) } });
  expect((await orchestrator.build({}, { maxSessions: 1 })).status).toBe("paused");
  expect(await orchestrator.close({ partial: true })).toMatchObject({ closed: true });
  expect(featuresIn(dir).map(({ passes }) => passes)).toEqual([true, false]);

  const next = mockProject({ dir, runner: "shell", roles: { planner: oneTaskPlanner() } });
  await next.orchestrator.build({}, { yes: false });
  expect(criteriaIn(next.calls("planner")[0].prompt)).toEqual(["2"]);
});

test("another tool's flags, settings and .dev/ folder work as they are", async () => {
  const sprint = planOf({ a: [], b: [], c: [] })
    .replace("] a", "] a [attempts: 2]")
    .replace("] c", "] c [attempts: 3] [status: failed]");
  const { dir, slipway, json, sessions, events } = await cliProject({
    files: {
      ".gitignore": ".dev/\n",
      "autopilot.toml": "[autopilot]\nmax_budget_usd = 7.0\nmax_sprint = 2\n",
      "claude-progress.txt": "The parser is half done.",
    },
  });
  writeFiles(dir, { ".dev/sprint.md": `---\nname: Kit\napproved: false\nmax_task_attempts: 4\n---\n\n${sprint}` });

  const first = await json("build", ".", "--auto-approve", "--git", "--max-iterations", "1", "--timeout-minutes", "5");
  expect(first, first.stderr).toMatchObject({ exitCode: 3, status: "paused" });
  expect(first.tasks.map(({ status }) => status)).toEqual(["landed", "waiting", "failed"]);
  expect(first.stderr).toMatch(/max_sprint\b.*max_sprints/);
  expect(sessions("developer")[0].system).toContain("The parser is half done.");
  const { limits, choices } = events().find(({ type }) => type === "sitting.started");
  expect([limits.maxAttempts, limits.maxSessions, choices.timeoutMinutes]).toEqual([4, 1, 5]);

  const { orchestrator, calls } = mockProject({ dir, runner: "shell" });
  expect((await orchestrator.build({})).status).toBe("rejected");
  expect(calls("developer").map(({ task }) => task)).toEqual(["b"]);
  await slipway("close", "--project-dir", dir, "--partial");
  expect(readFileSync(join(dir, ".dev/sprint.md"), "utf8").match(/### \[.\] \w/g)).toEqual([
    "### [x] a",
    "### [x] b",
    "### [ ] c",
  ]);
});
