import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answer } from "../../src/testing/index.ts";
import { cliProject } from "../support/cli.ts";
import { edits, mockProject } from "../support/mock.ts";
import { git, makeRepo, scratch, writeFiles } from "../support/repo.ts";
import { featuresIn, notesIn, titlesOf, xmlSpec } from "../support/specs.ts";
import { moduleFiles, NODE_PROJECT, planOf, team, writes } from "../support/team.ts";

const FOUNDATION = {
  ...NODE_PROJECT,
  "init.sh": "exec node server.js\n",
  "server.js": `import { createServer } from "node:http";
createServer(async (request, response) => {
  const page = await import(\`./src/\${request.url.replace(/\\W/g, "") || "base"}.js\`).catch(() => undefined);
  response.writeHead(page ? 200 : 404, { "content-type": "text/html" }).end(\`Hello from \${page?.default()}\`);
}).listen(process.env.PORT);
`,
};

const pagesIn = (prompt) =>
  [...prompt.matchAll(/^- (\S+): (?:\[.*\] )?(\w+): /gm)].map(([, id, page]) => ({ id, page }));
const storyOf = (page) => [
  { action: "request", target: `/${page}` },
  { action: "expectOutput", value: `Hello from ${page}` },
];

test("an XML spec, from a missing folder to stories that pass, and a second one after it", async () => {
  const specs = scratch();
  const about = { name: "Greeter", overview: "A web app that greets." };
  writeFiles(specs, {
    "app_spec.txt": xmlSpec(["notes", "tags"], about),
    "more.txt": xmlSpec(["tags", "stats"], about),
  });
  const script = team({
    // It forgets the foundation.
    planner: ({ prompt }) =>
      answer({
        tasks: pagesIn(prompt).map(({ id, page }) => ({ id: page, detail: page, depends: [], covers: [id] })),
      }),
    developer: (turn) => turn.task === "foundation" && writes(turn, FOUNDATION),
    qa: ({ prompt }) =>
      answer({
        criteria: pagesIn(prompt).map(({ id, page }) => ({
          id,
          result: "pass",
          evidence: "Saw it.",
          story: storyOf(page),
        })),
        findings: [],
      }),
  });
  const { dir, json, sessions, events } = await cliProject({ dir: join(specs, "my_app"), script });

  const built = await json("build", "--spec", join(specs, "app_spec.txt"), "-C", dir, "--yes");
  expect(built, built.stderr).toMatchObject({ exitCode: 0, status: "approved" });
  expect(built.stderr).toContain("2 criteria: 2 proved");
  expect(built.stderr).toMatch(/The project is in \S*my_app\. Run commands there/);
  const log = events();
  const fanOut = log.findIndex(({ step }) => step?.kind === "develop" && step.task !== "foundation");
  const reviewers = log.slice(0, fanOut).filter(({ type }) => type === "review.finished");
  expect(reviewers.map(({ role }) => role)).toContain("reviewer");
  expect(sessions("developer")[0].prompt).toContain("init.sh");
  expect(sessions("developer")[1].prompt).toMatch(/What it builds on\n- foundation/);
  expect(sessions("developer")[1].system).toMatch(/This is a web app[\s\S]*## Checks\n- npm/);
  expect(log.findLast(({ type }) => type === "run.sealed").stories.counts.passed).toBe(2);
  expect(readdirSync(dir).sort()).toEqual([".git", ".slipway"]);
  expect(await json("close")).toMatchObject({ closed: true });

  expect(titlesOf(featuresIn(dir))).toEqual(["notes", "tags"]);
  for (const feature of featuresIn(dir))
    expect(feature).toMatchObject({ passes: true, qa_validated: true, qa_notes: expect.stringMatching(/^proved/) });
  expect(git(dir, "ls-files", "*.story").split("\n")).toHaveLength(2);
  expect(git(dir, "status", "--porcelain")).toBe("");

  // grow.test.ts builds what a second spec adds.
  expect(await json("build", "--new-spec", join(specs, "more.txt"))).toMatchObject({ exitCode: 3 });
  expect(pagesIn(sessions("planner")[1].prompt)).toEqual([{ id: "3", page: "stats" }]);
});

test("B12: with no checks at all, that is said before spending, and the first task's test command is adopted", async () => {
  const { orchestrator, events } = mockProject({
    dir: makeRepo({ "main.js": "console.log(1);\n", "plan.md": planOf({ a: [], b: [] }) }),
    roles: {
      developer(request) {
        if (request.task === "a") return edits(request, { ...NODE_PROJECT, ...moduleFiles("a") });
        return edits(request, moduleFiles("b", "not b"));
      },
    },
  });
  const { tasks, state } = await orchestrator.build({ spec: "plan.md" }, { maxAttempts: 1 });

  const firstSession = events.findIndex(({ step }) => step?.kind === "develop");
  expect(notesIn(events.slice(0, firstSession))).toContain("This project has no test command");
  expect(state.checks.map(({ kind }) => kind)).toEqual(["unit"]);
  expect(tasks.map(({ status }) => status)).toEqual(["landed", "failed"]);
  expect(state.tasks.get("b").reason).toContain("b works");
});

test("a detached HEAD with no remote and no git identity is built from an empty subfolder", async () => {
  const root = makeRepo({ ...NODE_PROJECT, ".ai-team/agents/pm.md": "You are our own PM." });
  git(root, "branch", "-m", "master");
  git(root, "checkout", "-q", "--detach");
  mkdirSync(join(root, "src/later"));
  const { json, sessions } = await cliProject({ dir: join(root, "src/later"), runner: "shell" });

  const built = await json("build", "Add health", "--yes", "--max-iterations", "2");
  expect(built, built.stderr).toMatchObject({ exitCode: 0, status: "approved" });
  expect(built.stderr).toContain("of at most 2");
  expect(sessions("product")[0].system).toContain("You are our own PM.");
  expect(await json("close")).toMatchObject({ closed: true, into: "HEAD" });
  expect(git(root, "diff", "--name-only", "master", "HEAD")).toContain("src/add-health.js");
  expect(readdirSync(join(root, "src/later"))).toEqual([]);
});

test("code that is in no commit, or a mistyped source, is refused before anything is made or spent", async () => {
  const dir = scratch();
  writeFiles(dir, { "loose/main.py": "print(1)\n", "unborn/main.py": "print(1)\n" });
  git(join(dir, "unborn"), "init", "-qb", "master");
  const { slipway, model } = await cliProject({ dir });

  const [loose, unborn, typo, nothing] = await Promise.all([
    slipway("build", "Add health", "-C", "loose"),
    slipway("build", "Add health", "-C", "unborn"),
    slipway("build", "app_spce.txt", "-C", "new"),
    slipway("build", "./new"),
  ]);
  expect([loose, unborn, typo, nothing].map(({ exitCode }) => exitCode)).toEqual([2, 2, 2, 2]);
  expect(loose.stderr).toContain("git init && git add -A && git commit");
  expect(unborn.stderr).toContain("first: git add -A && git commit");
  expect(typo.stderr).toContain("no file or template named app_spce.txt");
  expect([existsSync(join(dir, "new")), existsSync(join(dir, "loose/.git")), model.requests]).toEqual([
    false,
    false,
    [],
  ]);
});
