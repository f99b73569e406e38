import { expect, test } from "vitest";
import { judgeOne, makeBench, manifest } from "./bench.ts";

const LINT = { name: "lint", kind: "lint", command: "biome lint .", tool: "biome" };
const TYPES = { name: "types", kind: "types", command: "tsc --noEmit", tool: "tsc" };
const DEBUGS = "export function old() {\n  debugger;\n}\n";
const json = JSON.stringify;
const only = (check, files) => ({ files, checks: [check], config: { checks: [check] } });
const linted = only(LINT, { "biome.json": "{}", "src/old.js": DEBUGS });

test.each([
  ["shifts an old error", { "src/old.js": `export const one = 1;\n\n${DEBUGS}` }],
  ["moves an old error", { "src/old.js": null, "src/moved.js": DEBUGS }],
  ["leaves out a build folder", { "biome.json": json({ files: { includes: ["**", "!dist"] } }) }],
])("lands a change that %s", async (_, change) => {
  const summaries = [{ notes: [expect.stringContaining("Red already")] }];
  expect(await judgeOne(change, {}, linted)).toMatchObject({ verdict: "green", summaries });
});

test.each([
  [
    "repeats an old error",
    { "src/old.js": DEBUGS + DEBUGS.replace("old", "again") },
    /new errors:\n- lint \(src\/old.js:\d/,
  ],
  [
    "switches a rule off",
    { "biome.json": json({ linter: { rules: { suspicious: { noDebugger: "off" } } } }) },
    /noDebugger to off/,
  ],
  ["leaves out its code", { "biome.json": json({ files: { includes: ["**", "!src"] } }) }, /leaves out src\/old.js/],
  [
    "lists only other files",
    { "src/new.js": DEBUGS, "biome.json": json({ files: { includes: ["src/old.js"] } }) },
    /With the old settings/,
  ],
  ["hides a whole file", { "src/new.js": `// biome-ignore-all lint: no\n${DEBUGS}` }, /whole file is hidden/],
])("refuses a change that %s", async (_, change, report) => {
  expect((await judgeOne(change, {}, linted)).report).toMatch(report);
});

test("one suppressed line lands, and reviewers are told", async () => {
  const change = {
    "src/new.js": DEBUGS.replace("  debugger", "  // biome-ignore lint/suspicious/noDebugger: wanted\n  debugger"),
  };
  expect((await judgeOne(change, {}, linted)).tasks.t1.notes).toEqual([expect.stringContaining("src/new.js:2")]);
});

test("a project's first linter may leave a rule off", async () => {
  const typed = only(TYPES, { "tsconfig.json": "{}", "a.ts": "export const a = 1;\n" });
  const config = json({ linter: { rules: { suspicious: { noDebugger: "off" } } } });
  expect(await judgeOne({ "biome.json": config }, {}, typed)).toMatchObject({ verdict: "green" });
});

test("a compiler may gain a library, and may not lose its strictness undeclared", async () => {
  const tsconfig = (options) => ({
    "tsconfig.json": json({ compilerOptions: { strict: true, lib: ["es5"], ...options } }),
  });
  const typed = only(TYPES, { ...tsconfig(), "a.ts": "export const a = 1;\n" });
  const modern = { ...tsconfig({ lib: ["es2022"] }), "a.ts": "export const a = [1].at(0);\n" };
  expect(await judgeOne(modern, {}, typed)).toMatchObject({ verdict: "green" });
  const { entry, judge } = await makeBench(typed.files, typed);
  const loose = entry({ ...tsconfig({ strict: false }), "a.ts": "export const a = (x) => x;\n" });
  expect((await judge([loose])).report).toMatch(/strict to false/);
  const declared = { ...loose, testChanges: [{ test: "tsconfig.json", reason: "Asked for" }] };
  expect(await judge([declared])).toMatchObject({ exceptions: [{ kind: "runner", test: "tsconfig.json" }] });
});

test("a lint script may not become an echo", async () => {
  const scripted = only(
    { ...LINT, command: "npm run lint" },
    { "package.json": manifest({ lint: "biome lint ." }), "a.js": "" },
  );
  expect((await judgeOne({ "package.json": manifest({ lint: "echo fine" }) }, {}, scripted)).report).toMatch(
    /no longer runs biome/,
  );
});

test("the build runs before the tests, in the same checkout", async () => {
  const checks = [
    { name: "test", kind: "unit", command: "grep -q new built" },
    { name: "build", kind: "build", command: "cp source built" },
  ];
  const { summaries } = await judgeOne({ source: "new" }, {}, { files: { source: "old" }, checks });
  expect(summaries.map(({ status }) => status)).toEqual(["passed", "passed"]);
});
