import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { scratch, writeFiles } from "../support/repo.ts";

test("the totals count each test, and a file that could not load as a failure", () => {
  const file = (status, ...tests) => ({ status, assertionResults: tests.map((status) => ({ status })) });
  const testResults = [file("passed", "passed", "skipped"), file("failed", "passed", "failed"), file("failed")];
  const dir = scratch();
  writeFiles(dir, { "results.json": JSON.stringify({ testResults }) });
  const totals = execFileSync(process.execPath, ["scripts/count-tests.mjs", `${dir}/results.json`], {
    encoding: "utf8",
  });
  expect(totals).toBe("2 passed, 2 failed, 1 skipped\n");
});
