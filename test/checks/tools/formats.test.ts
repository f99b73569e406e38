import fc from "fast-check";
import { expect, test } from "vitest";
import { TOOLS } from "../../../src/checks/tools/index.ts";
import { callsOf } from "../../../src/checks/tools/support/calls.ts";
import { Paths } from "../../../src/checks/tools/support/paths.ts";
import { quote } from "../../../src/core/shell.ts";

const settings = { seed: 1, numRuns: 200 };
const paths = new Paths("/no/such/lane");
const read = (name, report) => TOOLS.find((tool) => tool.name === name).read(report, paths, "");
const title = fc.stringMatching(/^[a-z][a-z<>&"'#é ]{0,12}[a-z]$/);
const cases = fc.array(fc.record({ name: title, status: fc.constantFrom("passed", "failed", "skipped") }), {
  minLength: 1,
});

function toJunit(tests) {
  const body = {
    passed: "<system-out>ok</system-out>",
    failed: "<failure><![CDATA[<testcase/>]]></failure>",
    skipped: "<skipped/>",
  };
  const escaped = (text) => text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const items = tests.map(({ name, status }) => `<testcase name="${escaped(name)}">${body[status]}</testcase>`);
  return `<testsuites><testsuite>${items.join("")}</testsuite></testsuites>`;
}

function toTap(tests) {
  const point = ({ name, status }, at) =>
    `${status === "passed" ? "" : "not "}ok ${at + 1} - ${name.replaceAll("#", "\\#")}${status === "skipped" ? " # TODO" : ""}\n  ---\n  ok 9 - in YAML\n  ...\n`;
  return `TAP version 14\n${tests.map(point).join("")}1..${tests.length}`;
}

test("JUnit XML and TAP give back every test, repeats included", () => {
  fc.assert(
    fc.property(cases, (once) => {
      const tests = [...once, once[0]].map((each) => ({ ...each }));
      expect(read("junit", toJunit(tests)).tests).toMatchObject(tests);
      expect(read("tap", toTap(tests))).toMatchObject({ tests, endedEarly: false });
    }),
    settings,
  );
});

test("a report that was cut off is never taken for whole", () => {
  fc.assert(
    fc.property(cases, fc.nat(), (tests, at) => {
      const cut = (text) => text.slice(0, at % text.length);
      expect(() => read("junit", cut(toJunit(tests)))).toThrow();
      expect(read("tap", cut(toTap(tests))).endedEarly).toBe(true);
    }),
    settings,
  );
});

test("TAP subtests carry their parents' names", () => {
  const { tests } = read("tap", "        ok 1 - c\n    ok 1 - b\nok 1 - a # time=3ms\nok 2 - d\n1..2");
  expect(tests.map(({ name }) => name)).toEqual(["a > b > c", "a > b", "a", "d"]);
});

test("tsc's errors keep their place, whatever the file is called", () => {
  const place = fc.record({ file: fc.stringMatching(/^[a-z][a-z ()[\]]{0,9}\.ts$/), line: fc.nat(), column: fc.nat() });
  fc.assert(
    fc.property(fc.array(place), (places) => {
      const report = places
        .map(({ file, line, column }) => `${file}(${line},${column}): error TS1: No.\n  Why.\n`)
        .join("");
      expect(read("tsc", report).errors).toEqual(
        places.map((each) => ({ ...each, rule: "TS1", message: "No.\n  Why." })),
      );
    }),
    settings,
  );
});

test("a tool's arguments survive quoting, launchers and package scripts", async () => {
  const launcher = fc.constantFrom("", "npx --no --", "cross-env A=1", "c8 -r text", "pnpm exec", "A=1 uv run");
  await fc.assert(
    fc.asyncProperty(launcher, fc.array(fc.string()), async (prefix, args) => {
      const manifest = JSON.stringify({ scripts: { test: `cd app && ${prefix} ${quote(...["jest", ...args])}` } });
      expect(await callsOf("npm test", ".", async () => manifest)).toMatchObject([
        { program: "jest", args, cwd: "app" },
      ]);
    }),
    settings,
  );
});
