import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answer } from "../../src/testing/index.ts";
import { cliProject } from "../support/cli.ts";
import { mockProject } from "../support/mock.ts";
import "../support/page.ts";
import { commit, git, makeRepo, writeFiles } from "../support/repo.ts";
import { approval, criteriaIn, moduleFiles, planOf, team } from "../support/team.ts";

const TOOL = 'console.log({ greet: "hello", part: "goodbye" }[process.argv[2]]);\n';
const FILES = {
  "tool.js": TOOL,
  "feature_list.json": JSON.stringify([
    { id: 1, description: "It greets", passes: true },
    { id: 2, description: "It says goodbye", passes: false },
    { id: 3, description: "It counts", passes: true },
    { id: 4, description: "It is polite", passes: true },
  ]),
};
const says = (argument, value) => [
  { action: "run", target: `node tool.js ${argument}` },
  { action: "expectOutput", value },
];
const CLAIMS = {
  1: { result: "pass", command: "node tool.js greet | grep hello" },
  2: { result: "pass", story: says("part", "goodbye") },
  3: { result: "fail" },
  4: { result: "pass", command: "node -e 'console.log(1)'" },
};
const qa = ({ prompt }) => ({
  criteria: criteriaIn(prompt).map((id) => ({ id, evidence: `Tried ${id}.`, ...CLAIMS[id] })),
  findings: [],
});
const labelsOf = ({ criteria }) => Object.fromEntries(criteria.map(({ id, label }) => [id, label]));
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

test("qa proves a backlog, close records that, and a later regression is traced with no model", async () => {
  const script = team({ qa: (turn) => answer(qa(turn)) });
  const { dir, json, slipway, sessions, model } = await cliProject({ files: FILES, script });
  writeFiles(dir, { "tool.js": "not committed" });

  const verified = await json("qa");
  expect(verified, verified.stderr).toMatchObject({ exitCode: 1, status: "rejected", passRate: 0.75 });
  expect(labelsOf(verified)).toEqual({ 1: "proved", 2: "proved", 3: "failed", 4: "attested" });
  expect(sessions().map(({ role }) => role)).toEqual(["qa"]);
  expect(verified.stderr).toMatch(/uncommitted change: tool\.js[\s\S]*Paid by: [\s\S]*slipway close qa --partial/);
  expect(git(dir, "status", "--porcelain")).toBe(" M tool.js");

  expect(await json("close", "qa", "--partial")).toMatchObject({ closed: true });
  const features = readJson(dir, "feature_list.json");
  expect(features.map(({ passes }) => passes)).toEqual([true, true, false, true]);
  expect(features[1]).toMatchObject({
    qa_validated: true,
    qa_notes: "proved: Tried 2.",
    last_qa_run: expect.any(String),
  });
  expect(readJson(dir, features[2].qa_report_path)).toMatchObject({ feature_id: 3, overall_status: "FAILED" });
  expect(git(dir, "ls-files", ".slipway/stories")).toBe(".slipway/stories/qa/1.story\n.slipway/stories/qa/2.story");

  writeFiles(dir, { "tool.js": TOOL.replace("goodbye", "later"), ...moduleFiles("base", "broken") });
  git(dir, "commit", "-qam", "Tidy up", "--author", "Second Author <second@example.com>");
  const cause = { commit: git(dir, "rev-parse", "HEAD"), author: "Second Author", subject: "Tidy up" };
  commit(dir, moduleFiles("never", "passed"));
  const requests = model.requests.length;

  const regressed = await json("qa", "--regression");
  expect(regressed, regressed.stderr).toMatchObject({ exitCode: 1, costUsd: 0, ended: "closed" });
  expect(labelsOf(regressed)).toEqual({ 1: "proved", 2: "failed", 4: "imported" });
  expect(regressed.regressions).toEqual([
    { what: expect.stringContaining("base works fails since"), ...cause },
    { what: "Criterion 2 fails", criterion: "2", ...cause },
  ]);
  expect(regressed.fixes.at(-1)).toMatchObject({ file: "test/never.test.js", blocks: false });
  expect(regressed.stderr).toContain(`${cause.commit.slice(0, 8)} by Second Author`);
  expect(model.requests).toHaveLength(requests);
  expect(git(dir, "branch", "--list", "*regression*")).toBe("");

  expect(await json("report", "--feature-id", "2")).toMatchObject({
    regression_analysis: { is_regression: true, git_blame: cause },
    gates: { unit_tests: { passed: false }, story_validation: { passed: false }, lint: { passed: null } },
  });
  expect((await slipway("report")).stdout).toMatch(/## Trend[\s\S]*\| qa \| rejected \| 75\.0%[\s\S]*qa-regression/);
  expect((await slipway("report", "qa", "--html", "-o", "out/qa.html")).exitCode).toBe(0);
  expect(readFileSync(join(dir, "out/qa.html"), "utf8")).toContain("It says goodbye");
  expect(await json("report", "qa", "--feature-id", "9")).toMatchObject({
    exitCode: 2,
    hint: "There are: 1, 2, 3, 4.",
  });
});

test("a story is paid for once, closed or not, and an untracked backlog is marked at close", async () => {
  const { dir, orchestrator, calls } = mockProject({ dir: makeRepo({ "tool.js": TOOL }), roles: { qa } });
  writeFiles(dir, FILES);

  const first = await orchestrator.qa({ featureId: 2 });
  expect([first.status, labelsOf(first)]).toEqual(["approved", { 2: "proved" }]);
  expect((await orchestrator.qa({ featureId: 2 })).run).toBe(first.run);
  await expect(orchestrator.revise("More")).rejects.toThrow("only verifies");
  await expect(orchestrator.qa({ featureId: 9 })).rejects.toThrow("no criterion with the id 9");

  git(dir, "commit", "--allow-empty", "-qm", "Later");
  const second = await orchestrator.qa({ featureId: 2 });
  expect([second.status, labelsOf(second), calls().length]).toEqual(["approved", { 2: "proved" }, 1]);
  expect((await orchestrator.status({ run: first.run })).ended).toBe("discarded");
  expect(readFileSync(join(dir, "feature_list.json"), "utf8")).toBe(FILES["feature_list.json"]);

  await orchestrator.close();
  expect(readJson(dir, "feature_list.json").map(({ qa_validated }) => qa_validated ?? null)).toEqual([
    null,
    true,
    null,
    null,
  ]);
  expect(existsSync(join(dir, `.slipway/stories/${second.run}/2.story`))).toBe(true);
  expect(await orchestrator.featureReport(2)).toMatchObject({ run: second.run, overall_status: "PASSED" });
});

test("a project with nothing to verify is not called sound", async () => {
  const { orchestrator } = mockProject({ dir: makeRepo({ "tool.js": TOOL }) });
  await expect(orchestrator.qa()).rejects.toThrow("nothing to verify");
});

test("the cap pauses qa between sessions, and raising it verifies only the rest", async () => {
  const features = Array.from({ length: 45 }, (_, index) => ({ id: index + 10, description: `Feature ${index}` }));
  const asked = [];
  const run = async ({ prompt }) => {
    asked.push(criteriaIn(prompt).length);
    return { output: approval("qa", prompt), costUsd: 2, turns: 1 };
  };
  const dir = makeRepo({ "tool.js": TOOL, "feature_list.json": JSON.stringify(features) });
  const { orchestrator } = mockProject({ dir, provider: { run } });

  expect(await orchestrator.qa({}, { budgetUsd: 1 })).toMatchObject({ status: "paused", labels: { attested: 40 } });
  expect(await orchestrator.qa({}, { budgetUsd: 9 })).toMatchObject({ status: "approved", labels: { attested: 45 } });
  expect(asked).toEqual([40, 5]);
});

test("a test that proved a criterion in a closed run proves it again for nothing", async () => {
  const { dir, orchestrator, calls } = mockProject({ files: { "plan.md": planOf({ a: [] }) } });
  await orchestrator.build({ spec: "plan.md" });
  await orchestrator.close();
  const paid = calls().length;
  const spec = join(dir, "plan.md");

  expect(labelsOf(await orchestrator.qa({ spec }))).toEqual({ "a#1": "proved" });
  const broken = commit(dir, { "src/a.js": "does not parse" });
  expect((await orchestrator.qa({ spec, regression: true })).regressions).toMatchObject([
    { commit: broken },
    { commit: broken, criterion: "a#1" },
  ]);
  expect(calls()).toHaveLength(paid);
});
