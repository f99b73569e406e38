import type { TestResult } from "../../core/evidence.ts";
import { escapePattern } from "../../core/text.ts";
import { dropFlags, jsonLines } from "./support/words.ts";
import { NAME_SEPARATOR, type Tool, WHOLE_FILE } from "./tool.ts";

interface Event {
  type: string;
  name: string;
  nesting: number;
  file?: string;
  line?: number;
  column?: number;
  skip?: boolean | string;
  todo?: boolean | string;
  suite: boolean;
  message?: string;
  error?: string;
  failureType?: string;
}

export const nodeTest: Tool = {
  name: "node-test",
  kind: "unit",
  matches: (program, args) => ["node", "tsx"].includes(program) && args.includes("--test"),
  watch: ["--watch"],
  probe: { add: ["--test-reporter={probes}/node-reporter.cjs", "--test-reporter-destination={report}"] },

  read(report, paths) {
    const events = jsonLines<Event>(report);
    const tests: TestResult[] = [];
    const titles: string[] = [];
    const stderr = new Map<string | undefined, string>();
    for (const event of events) {
      const file = event.file && paths.file(event.file);
      if (event.type === "test:stderr") stderr.set(file, `${stderr.get(file) ?? ""}${event.message}`);
      if (event.type === "test:start") titles.splice(event.nesting, titles.length, event.name);
      if (event.type !== "test:pass" && event.type !== "test:fail") continue;

      const failed = event.type === "test:fail";
      // Node reports a file as a test of its own when it crashed, or when no test in it spoke.
      if (event.nesting === 0 && paths.file(event.name) === file) {
        const error = failed && paths.failure(stderr.get(file) ?? event.error ?? "", file);
        if (error) tests.push({ name: WHOLE_FILE, file, status: "failed", error });
        continue;
      }
      if (event.suite && (!failed || event.failureType === "subtestsFailed")) continue;
      const name = paths.text([...titles.slice(0, event.nesting), event.name].join(NAME_SEPARATOR));
      const skipped = (event.todo ?? false) !== false || (!failed && (event.skip ?? false) !== false);
      if (skipped || !failed) tests.push({ name, file, status: skipped ? "skipped" : "passed" });
      else {
        const error = { line: event.line, column: event.column, ...paths.failure(event.error ?? "", file) };
        tests.push({ name, file, status: "failed", error });
      }
    }
    return { tests, endedEarly: events.at(-1)?.type !== "end" };
  },

  reproduce(args, file, name) {
    const flags = dropFlags(args, ["--test-reporter", "--test-reporter-destination", "--test-name-pattern"]);
    // A subtest runs only if its parents do, and Node 20 matches each title apart.
    const outermost = name?.split(NAME_SEPARATOR)[0];
    return [...flags, ...(outermost ? [`--test-name-pattern=^${escapePattern(outermost)}`] : []), file];
  },
};
