import { spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { CLI } from "../../support/cli.ts";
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

test("it finds its file as build does: by a usual name, in the project, or among the templates", () => {
  const [cwd, project] = [scratch(), scratch()];
  writeFiles(project, {
    "prompts/app_spec.txt": "<project_specification>Notes</project_specification>",
    "a.md": "- [ ] One",
  });
  const check = (...args) =>
    JSON.parse(spawnSync(process.execPath, [CLI, "validate", "--json", ...args], { cwd, encoding: "utf8" }).stdout);
  expect(check("-C", project).format).toBe("app_spec");
  expect(check("a.md", "-C", project).format).toBe("todo");
  expect(check("ecommerce").items).toBeGreaterThan(0);
  expect(check()).toMatchObject({ status: "failed", hint: expect.stringContaining("validate FILE") });
});
