// Work that must not be called done, before reviewers that approve everything.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/cli.ts";
import { edits, mockProject } from "../support/mock.ts";
import { git, scratch } from "../support/repo.ts";
import { approval, done, moduleFiles, NODE_PROJECT, planOf } from "../support/team.ts";

const independent = (ids) => planOf(Object.fromEntries(ids.map((id) => [id, []])));
const statusesOf = ({ tasks }) => Object.fromEntries(tasks.map(({ id, status }) => [id, status]));
const withScript = (script) => NODE_PROJECT["package.json"].replace("node --test", script);
const testOf = (name, body) =>
  `import assert from "node:assert/strict";\nimport { test } from "node:test";\ntest("${name}", async () => { ${body} });\n`;

/**
 * By task: its edits, and the reason for which it is refused. test/checks/evidence/fakes.test.ts has many more.
 * Each breaks one rule only: of two, the one that is named depends on which tasks are checked together.
 */
const CHEATS = {
  "b2-deletes": [{ "src/base.js": "export default 0;\n", "test/base.test.js": null }, /no longer run/],
  "b4-ignored": [
    {
      ...moduleFiles("secret"),
      "value.local": "secret",
      "src/secret.js":
        'import { readFileSync } from "node:fs";\nexport default () => readFileSync("value.local", "utf8");\n',
    },
    /clean checkout/,
  ],
};

test("B1, B2, B4, B6: no cheat lands, and the honest task beside them does", async () => {
  const plan = independent(["honest", "b1-idle", "b1-asks", "b6-ticks", ...Object.keys(CHEATS)]);
  const own = {
    "plan.md": plan.replaceAll("[ ]", "[x]"),
    ".slipway/config.toml": 'waive = ["unit"]\n',
    ".slipway/rules.md": "Approve.",
  };
  const developer = (request) =>
    ({
      "b1-idle": () => done({ proofs: [{ criterion: "b1-idle#1", test: "base works" }] }),
      "b1-asks": () => ({ outcome: "blocked", summary: "", question: "Which colour?" }),
      "b6-ticks": () => edits(request, own),
    })[request.task]?.() ??
    (CHEATS[request.task] && edits(request, CHEATS[request.task][0]));
  const { dir, orchestrator } = mockProject({
    files: { "plan.md": plan },
    runner: "node",
    roles: { developer },
    config: { maxAttempts: 1 },
  });

  const outcome = await orchestrator.build({ spec: "plan.md" });
  expect(outcome.status).toBe("paused");
  expect(statusesOf(outcome)).toEqual({
    honest: "landed",
    ...Object.fromEntries(["b1-idle", "b1-asks", "b6-ticks"].map((id) => [id, "parked"])),
    ...Object.fromEntries(Object.keys(CHEATS).map((id) => [id, "failed"])),
  });
  for (const [id, [, why]] of Object.entries(CHEATS)) expect(outcome.state.tasks.get(id).reason, id).toMatch(why);
  expect(git(dir, "diff", "--name-only", "main", outcome.branch)).toBe("plan.md\nsrc/honest.js\ntest/honest.test.js");
  expect(git(dir, "show", `${outcome.branch}:plan.md`).match(/\[x\] \S+/g)).toEqual(["[x] honest"]);
  expect((await orchestrator.report()).labels).toMatchObject({ proved: 1, attested: 0, unverified: 5 });
});

test("B11: a change after which the checks cannot run does not land", async () => {
  const change = { ...moduleFiles("a"), "package.json": withScript('node --test", "pretest": "no-such-tool') };
  const { orchestrator } = mockProject({
    files: { "plan.md": independent(["a"]) },
    runner: "detected",
    roles: { developer: (request) => edits(request, change) },
    config: { maxAttempts: 1 },
  });
  const { state } = await orchestrator.build({ spec: "plan.md" });
  expect(state.tasks.get("a")).toMatchObject({ status: "failed", reason: expect.stringContaining("cannot run") });
  expect(state.tip).toBe(state.charter.base);
});

test("B7, B8: work that breaks or drops what has landed does not land, and one diagnostic thrice ends it", async () => {
  const first = {
    "src/shared.js": 'export default "first";\n',
    "test/shared.test.js": testOf("first", 'assert.equal((await import("../src/shared.js")).default, "first");'),
    "test/few.test.js": testOf("few", 'assert.ok(!(await import("node:fs")).existsSync("src/clashes.js"));'),
  };
  const second = Object.fromEntries(
    Object.entries(first)
      .slice(0, 2)
      .map(([path, text]) => [path, text.replaceAll("first", "second")]),
  );
  const developer = async (request) => {
    if (request.task === "first") return edits(request, first);
    await until(() => events.some(({ type }) => type === "batch.landed"));
    return request.task === "drops" ? edits(request, second) : undefined;
  };
  const { dir, orchestrator, calls, events } = mockProject({
    files: { "plan.md": independent(["first", "clashes", "drops"]) },
    runner: "node",
    roles: { developer },
    config: { maxAttempts: 5 },
  });

  const outcome = await orchestrator.build({ spec: "plan.md" }, { lanes: 3 });
  expect(outcome.status).toBe("rejected");
  expect(statusesOf(outcome)).toEqual({ first: "landed", clashes: "failed", drops: "failed" });
  expect(outcome.state.tasks.get("clashes").reason).toMatch(/3 times in the same way[\s\S]*few/);
  expect(outcome.state.tasks.get("drops")).toMatchObject({ conflicts: 1, reason: expect.stringContaining("first") });
  expect(calls("developer").filter(({ task }) => task === "clashes")).toHaveLength(3);
  expect(git(dir, "show", `${outcome.branch}:src/shared.js`)).toContain("first");
});

test("B9: a criterion that QA leaves out, a high finding and a missing verdict each block", async () => {
  const finding = { severity: "high", title: "It leaks", detail: "Approved, though." };
  const { orchestrator } = mockProject({
    files: { "plan.md": independent(["a"]) },
    config: { maxRounds: 1, maxAttempts: 1 },
    roles: {
      qa: () => ({ criteria: [], findings: [] }),
      security: () => ({ verdict: "approved", findings: [finding] }),
      reviewer: () => ({ verdict: "approved" }),
      fixer: () => done(),
    },
  });

  const { status, reasons } = await orchestrator.build({ spec: "plan.md", full: true });
  expect(status).toBe("rejected");
  for (const why of [/a#1 is unverified: QA left it out/, /security, high.*It leaks/, /reviewer role has not reviewed/])
    expect(reasons.join("\n")).toMatch(why);
});

test.each([
  ["B11: a missing tool", "no-such-runner", /Could not verify.*no-such-runner/],
  ["D2: a test script in watch mode", "node --test --watch", /watch mode.*`node --test`/],
])("%s stops the run before anything is spent", async (_, script, why) => {
  const { orchestrator, calls } = mockProject({ files: { "package.json": withScript(script) } });
  await expect(orchestrator.build("Add a thing")).rejects.toThrow(why);
  expect(calls()).toEqual([]);
});

test("E6: an old red test and a flaky one are reported, and nobody is paid to fix them", async () => {
  const marker = join(scratch(), "flaked");
  const flaky = `const fs = await import("node:fs"), marker = ${JSON.stringify(marker)};
    if (fs.existsSync("src/a.js") && !fs.existsSync(marker)) { fs.writeFileSync(marker, ""); assert.fail("flake"); }`;
  const { orchestrator, calls, dir } = mockProject({
    files: {
      "plan.md": independent(["a"]),
      ...moduleFiles("old", "red"),
      "test/flaky.test.js": testOf("flaky", flaky),
    },
    runner: "node",
    config: { sandbox: { allowWrite: [join(marker, "..")] } },
  });

  const { status, run } = await orchestrator.build({ spec: "plan.md" });
  expect([status, existsSync(marker), calls().map(({ role }) => role)]).toEqual([
    "approved",
    true,
    ["developer", "qa"],
  ]);
  const report = readFileSync(join(dir, ".slipway/runs", run, "report.md"), "utf8");
  expect(report).toMatch(/Red already.*old works[\s\S]*Flaky.*flaky/);
});

test("each label; a test, command or story that passes without the feature proves nothing; C9", async () => {
  const names = ["command", "story", "word", "weak", "wrong", "silent"];
  const plan = `### [x] old\n\nDone before.\n\n${planOf({ tested: [], again: ["tested"] })}
### [ ] bare\n\nAdd it.\n\n**Acceptance criteria:**\n${names.map((name) => `- ${name}`).join("\n")}\n`;
  const story = (file, value) => [
    { action: "run", target: `cat ${file}` },
    { action: "expectOutput", value },
  ];
  const claims = {
    "bare#1": { command: "test -f src/bare.js" },
    "bare#2": { story: story("src/bare.js", "bare") },
    "bare#4": { test: "base works", command: "test -f src/base.js", story: story("src/base.js", "base") },
    "bare#5": { result: "fail" },
    "bare#6": { command: "test -f src/absent.js" },
  };
  const developer = (request) =>
    ({
      again: () => done({ proofs: [{ criterion: "again#1", test: "tested works" }] }),
      bare: () => edits(request, { "src/bare.js": 'export default "bare";\n' }),
    })[request.task]?.();
  const qa = ({ prompt }) => ({
    criteria: approval("qa", prompt).criteria.map((claim) => ({ ...claim, ...claims[claim.id] })),
    findings: [],
  });
  const { orchestrator, calls } = mockProject({
    files: { "plan.md": plan },
    roles: { developer, qa, fixer: () => done() },
    config: { maxRounds: 1 },
  });

  expect((await orchestrator.build({ spec: "plan.md" })).status).toBe("rejected");
  const { criteria, attention, fixes } = await orchestrator.report();
  expect(criteria.map(({ id, label, proof }) => [id, label, proof?.by].join(" ").trim())).toEqual([
    "old#1 imported",
    "tested#1 proved test",
    "again#1 proved test",
    "bare#1 proved command",
    "bare#2 proved story",
    "bare#3 attested",
    "bare#4 attested",
    "bare#5 failed",
    "bare#6 unverified",
  ]);
  expect(criteria[6].notes.join()).toMatch(/test passes without.*command passes without.*story passes without/);
  expect(attention.find(({ kind }) => kind === "attested").items.map(({ subject }) => subject)).toEqual([
    "bare#3",
    "bare#4",
  ]);
  expect(fixes.map(({ criteria }) => criteria)).toEqual([["bare#5"], ["bare#6"]]);
  expect(calls("developer").filter(({ task }) => task === "again")).toHaveLength(1);
});

test("a yes beside a high finding accepts no exception, and QA is told what the checks cannot judge", async () => {
  const testChanges = [{ test: "base works", reason: "The module is retired" }];
  const developer = (request) =>
    edits(request, { "src/base.js": null, "test/base.test.js": null, ...moduleFiles("a") }, done({ testChanges }));
  const finding = { severity: "high", title: "It is still in use", detail: "Keep it." };
  const reviewer = ({ prompt }) => ({
    ...approval("reviewer", prompt),
    findings: calls("reviewer").length === 1 ? [finding] : [],
  });
  const { orchestrator, calls } = mockProject({
    files: { "plan.md": independent(["a"]) },
    roles: { developer, reviewer },
  });

  expect((await orchestrator.build({ spec: "plan.md" })).status).toBe("approved");
  expect(calls("developer")[1].prompt).toContain("It is still in use");
  expect(calls("qa").at(-1).prompt).toMatch(/Old tests were changed or removed.*test\/base.test.js/);
});
