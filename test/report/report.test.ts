import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { fold } from "../../src/core/fold.ts";
import { evidenceOf } from "../../src/report/evidence.ts";
import { featureReporter } from "../../src/report/feature.ts";
import { renderReport } from "../../src/report/markdown.ts";
import { code, text } from "../../src/report/markdown-text.ts";
import { reportOf } from "../../src/report/report.ts";
import { writeReports } from "../../src/report/write.ts";
import { featureReportPath, runDir } from "../../src/store/runs.ts";
import { scratch } from "../support/repo.ts";

const HOSTILE = "# Hi\n===\n> q\n```\n<img src=x> [a](https://example.com) `b` | @someone fixes #12 \u001b[2J";
const LINT = {
  name: "lint",
  kind: "lint",
  status: "failed",
  durationMs: 2500,
  toolVersion: "1.0",
  errorCount: 7,
  notes: [],
};
const UNIT = { ...LINT, name: "unit", kind: "unit", status: "passed", errorCount: 0, errors: [] };
const summaries = [{ ...LINT, errors: [{ message: "Unused", file: "a.js", line: 3, column: 1 }] }, UNIT];

/** One task has landed, and QA has failed the last of its criteria. */
function journal(amount) {
  const ids = Array.from({ length: amount }, (_, index) => String(index + 1));
  const tasks = [
    { id: "one", detail: HOSTILE, depends: [], covers: ids },
    { id: "two", detail: "Given up", depends: [], covers: [] },
  ];
  const source = { key: "file:list", title: HOSTILE, taken: [] };
  const change = {
    commit: "tip",
    files: ["package.json"],
    lines: 9,
    sensitive: ["package.json"],
    newDependencies: ["left@1"],
  };
  const exceptions = [{ kind: "test", test: "old", reason: HOSTILE, covers: [] }];
  const evidence = {
    one: { redTests: [], proved: { 1: "first" }, exceptions, changedTests: ["old.test.js"], notes: [] },
  };
  return [
    { type: "run.started", version: 1, charter: { run: "run", source, base: "base", roles: {} } },
    { type: "sitting.started", limits: { budgetUsd: 25, maxRounds: 5, sandbox: false }, choices: {} },
    { type: "baseline.taken", checks: [], summaries, stories: [] },
    {
      type: "work.added",
      work: { context: "", sections: [], criteria: ids.map((id) => ({ id, text: HOSTILE })), tasks },
    },
    { type: "plan.approved" },
    { type: "task.skipped", task: "two" },
    { type: "step.started", step: { kind: "develop", task: "one", role: "developer" } },
    { type: "task.submitted", task: "one", submission: { summary: HOSTILE } },
    { type: "queue.merged", onto: "base", entries: [{ ...change, task: "one" }], conflicts: [] },
    { type: "batch.landed", commit: "tip", tasks: ["one"], summaries, evidence, staleStories: [] },
    {
      type: "review.finished",
      ...{ role: "qa", from: 0, to: 1, base: "base", commit: "tip", lookedAt: [] },
      criteria: ids.map((id) => ({ id, result: id === ids.at(-1) ? "fail" : "pass", evidence: HOSTILE })),
      findings: ["low", "critical"].map((severity) => ({ severity, title: severity, detail: HOSTILE })),
    },
    { type: "run.finished", status: "rejected", reasons: [HOSTILE] },
  ].map((event) => ({ ...event, at: 0 }));
}

const reportFor = (amount) => reportOf(evidenceOf(fold(journal(amount))));
const markdown = new MarkdownIt({ html: true });
const tokensOf = (page) => markdown.parse(page, {}).flatMap((token) => token.children ?? token);

test("the evidence says what was proved, what is missing, and what needs a human eye", () => {
  const { criteria, checks, attention, fixes } = reportFor(3);
  expect(criteria).toMatchObject([
    { label: "proved", proof: { by: "test", what: "first" }, tasks: ["one"], commits: ["tip"] },
    { label: "attested", findings: [] },
    { label: "failed", findings: ["F3"] },
  ]);
  expect(checks.filter(({ status }) => status === "not configured").map(({ kind }) => kind)).toEqual([
    "types",
    "build",
    "e2e",
    "stories",
  ]);
  expect(attention.map(({ kind, items }) => `${kind} ${items[0].subject}`)).toEqual([
    "sandbox --no-sandbox",
    "skipped two",
    "exception old",
    "changed-test old.test.js",
    "attested 2",
    "dependency left@1",
    "sensitive package.json",
  ]);
  expect(fixes.map(({ message, blocks }) => [message, blocks])).toEqual([
    ["critical", true],
    ["Criterion 3 fails", true],
    ["lint: Unused", false],
    ["low", false],
  ]);
});

test("a feature's report never counts a missing check as passed", () => {
  const report = reportFor(3);
  expect(featureReporter(report)(report.criteria[2])).toMatchObject({
    feature_id: 3,
    overall_status: "FAILED",
    gates: {
      lint: {
        passed: false,
        duration_seconds: 2.5,
        tool_version: "1.0",
        errors: [{ file: "a.js", line: 3, column: 1 }],
      },
      type_check: { passed: null, status: "not configured" },
      unit_tests: { passed: true },
      story_validation: { passed: false },
    },
    priority_fixes: [
      { priority: 1 },
      { gate: "story_validation" },
      { gate: "lint", file: "a.js", line: 3 },
      { priority: 5 },
    ],
    summary: { gates_passed: 1, gates_failed: 2, total_errors: 8 },
  });
});

test("agents' words make no markup, link or mention", () => {
  const page = renderReport(reportFor(3));
  const nodes = tokensOf(page);
  expect(nodes.filter(({ type }) => /html|link|image|fence|code_block/.test(type))).toEqual([]);
  expect(nodes.filter(({ type, tag }) => type === "heading_open" && tag === "h1")).toHaveLength(1);
  for (const live of ["@someone", "#12", "https://", "\u001b"]) expect(page).not.toContain(live);
});

test("any text reads back as itself", () => {
  const unit = fc.constantFrom(..."\\`*_[]()<>|~&$#-+=.!:;1a ", "&amp;");
  const words = fc
    .string({ unit, minLength: 1 })
    .map((value) => value.replace(/ +/g, " ").trim())
    .filter(Boolean);
  const leaves = (line) =>
    tokensOf(`- ${line}`)
      .slice(3, -3)
      .map(({ type, content }) => [type, content.replaceAll("\u2060", "")]);
  fc.assert(
    fc.property(words, (value) => {
      expect(leaves(text(value))).toEqual([["text", value]]);
      expect(leaves(code(value))).toEqual([["code_inline", value]]);
    }),
    { seed: 3, numRuns: 400 },
  );
});

test("thousands of criteria each get their file, and a short body keeps the worst of them", async () => {
  const [root, events] = [scratch(), journal(2000)];
  const dir = runDir(root, "run");
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, "journal.jsonl"), events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  await writeReports(root, fold(events));

  expect(readdirSync(join(dir, "reports")).filter((name) => name.startsWith("feature-"))).toHaveLength(2000);
  expect(JSON.parse(readFileSync(join(root, featureReportPath("run", "1")), "utf8")).overall_status).toBe("PASSED");
  const report = JSON.parse(readFileSync(join(dir, "report.json"), "utf8"));
  expect(report.statistics[0]).toMatchObject({ name: "lint", passed: 0, failed: 2, errors: 14, meanMs: 2500 });
  const body = renderReport(report, { maxLength: 20_000 });
  expect(body.length).toBeLessThan(20_000);
  expect(body).toMatch(/99\.9%[\s\S]*\*\*failed\*\* `2000`[\s\S]*more, in `slipway report`[\s\S]*## Tasks/);
});
