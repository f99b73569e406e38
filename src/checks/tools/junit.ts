import type { TestResult } from "../../core/evidence.ts";
import { unique } from "../../core/lists.ts";
import { parseJunit } from "./support/junit-xml.ts";
import { NAME_SEPARATOR, type Tool } from "./tool.ts";

export const junit: Tool = {
  name: "junit",
  kind: "unit",
  read: (report, paths) => ({
    tests: parseJunit(report).map(({ status, classname, suites, line, message, detail, ...test }): TestResult => {
      // Some runners have no place for the file but the class or the suite.
      const file = test.file
        ? paths.file(test.file)
        : [classname, ...suites].map((title) => paths.file(title)).find((path) => paths.has(path));
      const titles = unique([...suites, classname]).filter(
        (title) => title && paths.file(title) !== file && title !== test.name,
      );
      const name = paths.text([...titles, test.name].join(NAME_SEPARATOR));
      if (status !== "failed") return { name, file, status };
      return {
        name,
        file,
        status,
        error: { line, ...paths.failure(detail.includes(message) ? detail : `${message}\n${detail}`, file) },
      };
    }),
  }),
};
