import type { TestResult } from "../../core/evidence.ts";
import { parseTap } from "./support/tap-text.ts";
import { NAME_SEPARATOR, type Tool } from "./tool.ts";

export const tap: Tool = {
  name: "tap",
  kind: "unit",
  read(report, paths) {
    const { points, endedEarly } = parseTap(report);
    const tests = points.map(({ titles, status, detail }): TestResult => {
      // A harness names its outermost tests after their files.
      const file = [paths.file(titles[0] ?? "")].find((path) => paths.has(path));
      const name = paths.text(titles.slice(file && titles.length > 1 ? 1 : 0).join(NAME_SEPARATOR));
      return status === "failed"
        ? { name, file, status, error: paths.failure(detail.join("\n"), file) }
        : { name, file, status };
    });
    return { tests, endedEarly };
  },
};
