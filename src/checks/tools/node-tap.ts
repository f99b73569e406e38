import type { TestResult } from "../../core/evidence.ts";
import { parseTap } from "./support/tap-text.ts";
import { NAME_SEPARATOR, type Tool, WHOLE_FILE } from "./tool.ts";

export const nodeTap: Tool = {
  name: "node-tap",
  kind: "unit",
  matches: (program, args) => program === "tap" && !/^(?:plugin|build|report|config|list|repl)$/.test(args[0] ?? ""),
  watch: ["--watch", "-w"],
  probe: {
    entry: "/tap/(?:bin/run\\.js|dist/esm/run\\.mjs)$",
    when: "^(?!(?:plugin|build|report|config|list|repl)(?: |$))",
    add: ["--reporter=tap"],
    drop: ["--snapshot"],
    dropWithValue: ["--reporter", "-R"],
    captures: true,
  },

  read(report, paths, stderr) {
    const { points, endedEarly } = parseTap(report);
    const tests: TestResult[] = [];
    const failedFiles = new Set<string>();
    // Children come before their parent, which shows the first failure among them.
    let failure: string | undefined;
    for (const { titles, status, detail, hasChildren } of points) {
      const [path = "", ...inner] = titles;
      const file = paths.file(path);
      if (status === "failed") failure ??= detail.join("\n");
      // A point inside a test is an assertion, and one for a file counts only if nothing in it failed.
      if (inner.length > 1 && !hasChildren) continue;
      if (inner.length > 0 || (status === "failed" && !failedFiles.has(file))) {
        const name = inner.length > 0 ? paths.text(inner.join(NAME_SEPARATOR)) : WHOLE_FILE;
        tests.push({
          name,
          file,
          status,
          ...(status === "failed" && { error: paths.failure((inner.length === 0 && stderr) || (failure ?? ""), file) }),
        });
      }
      if (status !== "failed") continue;
      failedFiles.add(file);
      failure = undefined;
    }
    return { tests, endedEarly };
  },

  reproduce: (_args, file) => ["--reporter=tap", file],
};
