import type { TestResult } from "../../../core/evidence.ts";
import { NAME_SEPARATOR, type Reading, WHOLE_FILE } from "../tool.ts";
import type { Paths } from "./paths.ts";

interface Suite {
  name: string;
  status: string;
  message?: string;
  assertionResults: { ancestorTitles: string[]; title: string; status: string; failureMessages?: string[] | null }[];
}

/** Jest's `--json`, which Vitest also writes. */
export function readJestFormat(report: string, paths: Paths): Reading {
  const suites: Suite[] = JSON.parse(report).testResults;
  const tests = suites.flatMap((suite) => {
    const file = paths.file(suite.name);
    const results = suite.assertionResults.map(({ ancestorTitles, title, status, failureMessages }): TestResult => {
      const name = paths.text([...ancestorTitles.filter(Boolean), title].join(NAME_SEPARATOR));
      if (status === "failed") return { name, file, status, error: paths.failure(failureMessages?.[0] ?? "", file) };
      return { name, file, status: status === "passed" ? status : "skipped" };
    });
    if (suite.status === "failed" && !results.some((test) => test.status === "failed")) {
      results.push({ name: WHOLE_FILE, file, status: "failed", error: paths.failure(suite.message ?? "", file) });
    }
    return results;
  });
  return { tests };
}
