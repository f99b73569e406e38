import type { TestResult } from "../../core/evidence.ts";
import { quote } from "../../core/shell.ts";
import { parseJunit, type TestCase } from "./support/junit-xml.ts";
import type { Paths } from "./support/paths.ts";
import { addFlags, keepFlags } from "./support/words.ts";
import { NAME_SEPARATOR, type Tool, WHOLE_FILE } from "./tool.ts";

const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/;

// Only the xunit1 family names each test's file.
const flags = (report: string) => [
  `--junitxml=${report}`,
  "-o",
  "junit_family=xunit1",
  "--continue-on-collection-errors",
  // Undoes `-x`, with which one old failure would hide every test after it.
  "--maxfail=0",
];

/** The class name is the collected module's path and then its classes. `file` is where the test was defined. */
function locate({ classname, file = "" }: TestCase, paths: Paths): { file: string; classes: string[] } {
  const parts = classname.split(".");
  // Paths start at pytest's root, which may lie above the folder that it ran in.
  for (const up of ["", "../", "../../"]) {
    for (let length = parts.length; length > 0; length--) {
      const module = paths.file(`${up}${parts.slice(0, length).join("/")}.py`);
      if (classname && paths.has(module)) return { file: module, classes: parts.slice(length) };
    }
    if (paths.has(paths.file(up + file)))
      return { file: paths.file(up + file), classes: parts.slice(file.split(/[/.]/).length - 1) };
  }
  return { file: paths.file(file), classes: parts };
}

export const pytest: Tool = {
  name: "pytest",
  kind: "unit",
  matches: (program) => program === "pytest" || program === "py.test",
  watch: ["--looponfail", "-f"],
  versionArgs: ["--version"],
  env: (report) => ({ PYTEST_ADDOPTS: quote(...flags(report)) }),

  rewrite(args, report, only) {
    const hasPaths = args.some((arg) => !arg.startsWith("-"));
    // A config file in one of the paths would move the root, from which the report's paths start.
    if (hasPaths) return { args: ["--rootdir=.", ...addFlags(args, flags(report))] };
    const selects = args.some((arg) => arg.startsWith("--ignore"));
    const files = !selects && only.every((file) => TEST_FILE.test(file)) ? only.map((file) => `./${file}`) : [];
    return { args: [...args, ...flags(report), ...files] };
  },

  read: (report, paths) => ({
    tests: parseJunit(report).flatMap((test): TestResult[] => {
      // An interrupted session leaves a case with no name.
      if (!test.name) return [];
      const { file, classes } = locate(test, paths);
      const name = test.classname ? paths.text([...classes, test.name].join(NAME_SEPARATOR)) : WHOLE_FILE;
      if (test.status !== "failed") return [{ name, file, status: test.status }];
      const error = paths.failure(`${test.message}\n\n${test.detail}`, file);
      return [{ name, file, status: "failed", error }];
    }),
  }),

  reproduce(args, file, name) {
    const id = name?.replace(/^[^[]*/, (titles) => titles.replaceAll(NAME_SEPARATOR, "::"));
    return [...keepFlags(args, ["-c", "-p", "--import-mode"]), id ? `${file}::${id}` : file];
  },
};
