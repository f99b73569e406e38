import { expect, test } from "vitest";
import { storyProblem } from "../../../src/checks/stories/validate.ts";
import { steps } from "../app/fixture.ts";

const home = ["goto", "/"];
const sees = ["expectText", undefined, "Hi"];
const succeeds = ["expectStatus", undefined, "0"];

test.each([
  ["no steps", []],
  ["no assertion", [home, ["click", "Save"]]],
  ["cannot fail", [home, ["expectText", "h1", " "]]],
  ["cannot fail", [home, ["expectVisible", "body"]]],
  ["cannot fail", [home, ["expectUrl", "/*"]]],
  ["cannot fail", [["run", "true"], succeeds]],
  ["cannot fail", [["run", "cd src && echo Hi; exit 0"], sees]],
  ["cannot fail", [["run", "node cli.js || true"], succeeds]],
  ["cannot fail", [["run", "node cli.js; exit 0"], succeeds]],
  ["Step 2 (click) needs a target", [home, ["click"], sees]],
  ["needs a value", [home, ["fill", "Email"], sees]],
  ["needs a number", [home, ["expectStatus", undefined, "OK"]]],
  ["needs a page", [["click", "Save"], sees]],
  ["nothing to look at", [sees, home]],
  ["leaves the app", [["goto", "https://example.com/"], sees]],
  ["leaves the app", [["goto", "//example.com"], sees]],
  ["leaves the app", [["goto", "data:text/html,Hi"], sees]],
  ["leaves the app", [["request", "GET http://localhost@example.com/"], sees]],
  ["the limit is 200", Array(201).fill(home)],
])("%s: %j", (problem, rows) => {
  expect(storyProblem(steps(...rows))).toContain(problem);
});

test.each([
  [[home, ["expectVisible", "body"], sees]],
  [[["goto", undefined, "http://localhost:3000/login"], sees]],
  [[["run", "echo a | node cli.js"], succeeds]],
  [[["run", 'echo "$(node cli.js)"'], sees]],
  [[["run", "node cli.js || true"], sees]],
  [[home, ["fill", "Email", ""], ["expectValue", "Email", ""]]],
])("accepts %j", (rows) => {
  expect(storyProblem(steps(...rows))).toBeUndefined();
});
