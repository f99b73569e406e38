// Prints the totals of a vitest JSON report. A file that failed outside any test counts as one failure.
import { readFileSync } from "node:fs";

const files = JSON.parse(readFileSync(process.argv[2], "utf8")).testResults;
const statuses = files.flatMap((file) => {
  const own = file.assertionResults.map((test) => test.status);
  return file.status === "failed" && !own.includes("failed") ? [...own, "failed"] : own;
});
const passed = statuses.filter((status) => status === "passed").length;
const failed = statuses.filter((status) => status === "failed").length;
console.log(`${passed} passed, ${failed} failed, ${statuses.length - passed - failed} skipped`);
