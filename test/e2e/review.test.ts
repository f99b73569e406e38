import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/cli.ts";
import { edits, mockProject } from "../support/mock.ts";
import { moduleFiles, NODE_PROJECT, planOf } from "../support/team.ts";

const finding = (severity, title, file) => ({ severity, title, detail: "Mend it.", file });
const findingsOf = ({ state }) => [...state.findings.values()].map(({ finding, status }) => [finding.title, status]);
const fixer = (request) => edits(request, { "NOTES.md": request.task });

test("a finding is mended and seen again, and a new medium one on passed code does not block", async () => {
  const reviews = [
    { approved: true, findings: [finding("high", "Leaks", "src/a.js"), finding("low", "Naming")] },
    { findings: [finding("medium", "Afterthought", "src/b.js")], lessons: ["Close what you open."] },
  ];
  const { dir, orchestrator, calls } = mockProject({
    files: { "plan.md": planOf({ a: [], b: [] }), ".slipway/roles/reviewer.md": "---\nmodel: haiku\n---\nBe stern." },
    roles: { reviewer: () => reviews.shift(), fixer },
  });
  const outcome = await orchestrator.build({ spec: "plan.md" });
  expect(outcome.status).toBe("approved");
  expect(findingsOf(outcome)).toEqual([
    ["Leaks", "closed"],
    ["Naming", "noted"],
    ["Afterthought", "noted"],
  ]);
  const second = calls("reviewer")[1];
  expect(second.prompt).toMatch(/Second look[\s\S]*Leaks[\s\S]*NOTES\.md/);
  expect(second.prompt).not.toContain("+++ b/src/a.js");
  expect(second).toMatchObject({ model: "haiku", system: expect.stringContaining("Be stern.") });

  expect(readFileSync(join(dir, ".slipway/memory/lessons.md"), "utf8")).toContain("Close what you open.");
  await orchestrator.build("Another thing", { yes: false });
  expect(calls("product")[0].system).toContain("Close what you open.");
});

test("a bug that is never mended ends the run rejected after its rounds, however it is reworded", async () => {
  let looks = 0;
  const qa = () => ({
    criteria: [{ id: "AC-1", result: "pass", evidence: "Ran it." }],
    findings: [finding("low", `Wording ${++looks}`)],
  });
  const { orchestrator, calls } = mockProject({ roles: { qa, fixer } });
  const outcome = await orchestrator.build("Add health", { maxRounds: 2 });
  expect(outcome).toMatchObject({ status: "rejected", reasons: [expect.stringMatching(/after 2 rounds: Wording 3/)] });
  expect(calls("fixer")).toHaveLength(2);

  const paidFor = calls().length;
  expect(await orchestrator.build("Add health")).toMatchObject({ status: "rejected" });
  expect(calls()).toHaveLength(paidFor);
  expect(await orchestrator.close()).toMatchObject({ closed: false, next: "slipway close --partial" });
});

const withDependency = { ...JSON.parse(NODE_PROJECT["package.json"]), peerDependencies: { ms: "*" } };
withDependency.peerDependenciesMeta = { ms: { optional: true } };

test.each([
  ["a dependency", { "package.json": JSON.stringify(withDependency) }],
  ["a sensitive path", { "src/auth/check.js": "export default 1;\n" }],
])("security joins a micro run that changes %s", async (_, files) => {
  const { orchestrator, calls } = mockProject({
    roles: { developer: (request) => edits(request, { ...moduleFiles("health"), ...files }) },
    config: { setup: [] },
  });
  expect(await orchestrator.build("Add health")).toMatchObject({ status: "approved" });
  expect(
    calls()
      .map(({ role }) => role)
      .sort(),
  ).toEqual(["developer", "product", "qa", "security"]);
});

test("review trails development in batches, and reads each change once", async () => {
  const developer = async ({ task }) => void (task === "c" && (await until(() => calls("reviewer").length > 0)));
  const { orchestrator, calls } = mockProject({
    files: {
      "plan.md": planOf({ a: [], b: [], c: ["a", "b"] }),
      ".slipway/config.toml": "[review]\nbatch_tasks = 2\n",
    },
    roles: { developer },
  });
  expect(await orchestrator.build({ spec: "plan.md" })).toMatchObject({ status: "approved" });
  const read = calls("reviewer").map(({ prompt }) => prompt.match(/(?<=^\+\+\+ b\/src\/).*/gm));
  expect(read).toEqual([["a.js", "b.js"], ["c.js"]]);
});
