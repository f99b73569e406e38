import { resolve } from "node:path";
import type { TestResult } from "../../core/evidence.ts";
import { escapePattern } from "../../core/text.ts";
import type { Paths } from "./support/paths.ts";
import { keepFlags, namePattern } from "./support/words.ts";
import { NAME_SEPARATOR, type Tool, WHOLE_FILE } from "./tool.ts";

interface Failure {
  message?: string;
  stack?: string;
  location?: { file: string; line: number; column: number };
}

interface Suite {
  title: string;
  file: string;
  suites?: Suite[];
  specs: {
    title: string;
    tests: { projectName: string; status: string; expectedStatus: string; results: { error?: Failure }[] }[];
  }[];
}

function diagnose({ message, stack, location }: Failure, paths: Paths, file?: string) {
  const found = paths.failure(stack ?? message ?? "", file);
  return location && paths.has(paths.file(location.file))
    ? { ...found, ...location, file: paths.file(location.file) }
    : found;
}

function testsIn(suite: Suite, titles: string[], file: string, paths: Paths): TestResult[] {
  const own = suite.specs.flatMap((spec) =>
    spec.tests.map(({ projectName, status, expectedStatus, results }): TestResult => {
      const name = paths.text([...titles, spec.title].join(NAME_SEPARATOR) + (projectName ? ` [${projectName}]` : ""));
      if (status === "unexpected")
        return { name, file, status: "failed", error: diagnose(results.at(-1)?.error ?? {}, paths, file) };
      // `test.fail()` marks a test that is known not to work, which proves as little as a skip.
      return { name, file, status: status === "skipped" || expectedStatus !== "passed" ? "skipped" : "passed" };
    }),
  );
  return own.concat((suite.suites ?? []).flatMap((inner) => testsIn(inner, [...titles, inner.title], file, paths)));
}

export const playwright: Tool = {
  name: "playwright",
  kind: "e2e",
  matches: (program, args) => program === "playwright" && args[0] === "test",
  watch: ["--ui", "--debug"],
  probe: {
    entry: "/(?:playwright|@playwright/test)/cli\\.js$",
    when: "^test(?: |$)",
    add: ["--reporter=list,json", "--max-failures=0"],
    // The first is the name before 1.44.
    env: { PLAYWRIGHT_JSON_OUTPUT_NAME: "{report}", PLAYWRIGHT_JSON_OUTPUT_FILE: "{report}" },
    drop: ["-u", "--update-snapshots", "-x"],
    dropWithValue: ["--reporter", "--max-failures"],
    filter: "pattern",
  },

  read(report, paths) {
    const { config, suites, errors }: { config: { rootDir: string }; suites: Suite[]; errors: Failure[] } =
      JSON.parse(report);
    const tests = suites.flatMap((suite) => testsIn(suite, [], paths.file(resolve(config.rootDir, suite.file)), paths));
    const problems = errors
      .filter(({ message }) => !/^(?:Error: )?No tests found/.test(message ?? ""))
      .map((error) => diagnose(error, paths));
    const unloaded = problems.filter((error) => error.file);
    return {
      tests: tests.concat(unloaded.map((error) => ({ name: WHOLE_FILE, file: error.file, status: "failed", error }))),
      errors: problems.filter((error) => !error.file),
    };
  },

  reproduce: (args, file, name) => [
    "test",
    escapePattern(file),
    ...keepFlags(args, ["--config", "-c"]),
    ...(name ? ["--grep", namePattern(name.replace(/ \[[^[]*\]$/, ""))] : []),
  ],
};
