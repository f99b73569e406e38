import type { TestResult } from "../../core/evidence.ts";
import { parseJunit } from "./support/junit-xml.ts";
import { keepFlags, namePattern } from "./support/words.ts";
import { NAME_SEPARATOR, type Tool, WHOLE_FILE } from "./tool.ts";

export const bunTest: Tool = {
  name: "bun-test",
  kind: "unit",
  matches: (program, args) => program === "bun" && args[0] === "test",
  watch: ["--watch"],
  versionArgs: ["--version"],
  probe: {
    standsInFor: "bun",
    entry: "/bin/bun$",
    when: "^test(?: |$)",
    add: ["--reporter=junit", "--reporter-outfile={report}"],
    drop: ["-u", "--update-snapshots"],
    dropWithValue: ["--reporter", "--reporter-outfile"],
    filter: "path",
  },

  read: (report, paths) => ({
    tests: parseJunit(report).map(({ status, suites, line, message, detail, ...test }): TestResult => {
      const file = test.file && paths.file(test.file);
      // The outermost suite is the file.
      const titles = paths.text([...suites.slice(1), test.name].join(NAME_SEPARATOR));
      const name = test.name === "(unhandled error)" ? WHOLE_FILE : titles;
      const error = status === "failed" ? { line, ...paths.failure(detail || message, file) } : undefined;
      return { name, file, status, ...(error && { error }) };
    }),
  }),

  reproduce: (args, file, name) => [
    "test",
    ...keepFlags(args, ["--preload", "--timeout"]),
    `./${file}`,
    ...(name ? ["-t", `${namePattern(name)}$`] : []),
  ],
};
