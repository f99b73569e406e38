import type { TestResult } from "../../core/evidence.ts";
import { jsonLines, keepFlags } from "./support/words.ts";
import { type Tool, WHOLE_FILE } from "./tool.ts";

interface Event {
  type: string;
  file?: string;
  title?: string;
  skipped?: boolean;
  knownFailing?: boolean;
  error?: string;
}

const FILE_FAILURES = ["hook-failed", "uncaught-exception", "unhandled-rejection", "internal-error", "worker-failed"];

export const ava: Tool = {
  name: "ava",
  kind: "unit",
  matches: (program, args) => program === "ava" && args[0] !== "reset-cache",
  watch: ["--watch", "-w"],
  probe: {
    entry: "/ava/(?:entrypoints/)?cli\\.m?js$",
    when: "^(?!reset-cache)",
    add: [],
    loads: "ava-reporter.cjs",
    env: { SLIPWAY_AVA_REPORT: "{report}" },
    drop: ["-u", "--update-snapshots"],
    filter: "path",
  },

  read(report, paths) {
    const tests = new Map<string, TestResult>();
    for (const { type, title = "", ...event } of jsonLines<Event>(report)) {
      const file = event.file && paths.file(event.file);
      const record = (name: string, status: TestResult["status"], text = event.error ?? "") =>
        tests.set(`${file}\n${name}`, {
          name: paths.text(name),
          file,
          status,
          ...(status === "failed" && { error: paths.failure(text, file) }),
        });
      // A test that AVA chose and never ended was cut off by a timeout, an exit or a failed hook.
      if (type === "selected-test") record(title, event.skipped ? "skipped" : "failed", "It did not finish.");
      if (type === "test-passed") record(title, event.knownFailing ? "skipped" : "passed");
      if (type === "test-failed") record(title, "failed");
      if (file && FILE_FAILURES.includes(type) && !tests.has(`${file}\n${WHOLE_FILE}`)) record(WHOLE_FILE, "failed");
    }
    return { tests: [...tests.values()] };
  },

  reproduce: (args, file, name) => [...keepFlags(args, ["--config"]), file, ...(name ? [`--match=${name}`] : [])],
};
