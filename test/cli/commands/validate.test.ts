import { spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { scratch, writeFiles } from "../../support/repo.ts";

function validate(text, options) {
  const cwd = scratch();
  writeFiles(cwd, { "plan.md": text });
  const module = JSON.stringify(pathToFileURL(`${process.env.TEST_BUILD}/cli/commands/validate.js`));
  const script = `process.exitCode = await (await import(${module})).validate("plan.md", ${JSON.stringify(options)})`;
  return spawnSync(process.execPath, ["--input-type=module", "-e", script], { cwd, encoding: "utf8" });
}

test("a warning leaves the file usable", () => {
  const { status, stdout } = validate("### [x] a\n### [ ] b\n", { json: true });
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    format: "sprint",
    items: 2,
    done: 1,
    problems: [{ severity: "warning", message: expect.stringContaining("nothing testable"), line: 2 }],
  });
});

test("an error is printed with its line, and exits with 2", () => {
  const { status, stdout, stderr } = validate("\n### [ ] a [depends: a]\n", {});
  expect(status).toBe(2);
  expect(stdout + stderr).toContain("plan.md:2: error: Dependency cycle: a → a");
});
