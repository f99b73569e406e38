import { expect, test } from "vitest";
import { isRunnerPath, isTestCasePath } from "../../../src/checks/evidence/test-files.ts";

test("Deno's and Bun's names for tests, and Bun's settings, are known", () => {
  const paths = ["src/sum_test.ts", "src/page_test.tsx", "src/latest.ts", "src/sum.ts"];
  expect(paths.filter(isTestCasePath)).toEqual(["src/sum_test.ts", "src/page_test.tsx"]);
  expect(isRunnerPath("bunfig.toml")).toBe(true);
});
