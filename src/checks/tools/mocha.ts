import type { TestResult } from "../../core/evidence.ts";
import { jsonLines, keepFlags, namePattern } from "./support/words.ts";
import { NAME_SEPARATOR, type Tool, WHOLE_FILE } from "./tool.ts";

interface Event {
  type: string;
  file?: string;
  titles?: string[];
  error?: string;
}

const STATUSES: Record<string, TestResult["status"]> = { pass: "passed", fail: "failed", pending: "skipped" };
const SETTINGS = ["--config", "--require", "-r", "--import", "--loader", "--ui", "-u", "--timeout", "-t", "--file"];

export const mocha: Tool = {
  name: "mocha",
  kind: "unit",
  matches: (program) => program === "mocha" || program === "_mocha",
  watch: ["--watch", "-w"],
  probe: {
    entry: "/mocha/bin/_?mocha(?:\\.js)?$",
    add: ["--reporter", "{probes}/mocha-reporter.cjs"],
    env: { SLIPWAY_MOCHA_REPORT: "{report}" },
    dropWithValue: ["--reporter", "-R"],
  },

  read(report, paths, stderr) {
    const events = jsonLines<Event>(report);
    const last = events.at(-1);
    if (last?.type === "pre-require" && last.file) {
      const file = paths.file(last.file);
      const error = paths.failure(stderr || "The process ended while this file was loading.", file);
      return { tests: [{ name: WHOLE_FILE, file, status: "failed", error }] };
    }
    const tests = events.flatMap(({ type, titles = [], ...event }): TestResult[] => {
      const status = STATUSES[type];
      const file = event.file && paths.file(event.file);
      const name = paths.text(titles.join(NAME_SEPARATOR));
      if (status === "failed") return [{ name, file, status, error: paths.failure(event.error ?? "", file) }];
      return status ? [{ name, file, status }] : [];
    });
    return { tests, endedEarly: !events.some((event) => event.type === "end") };
  },

  reproduce(args, file, name) {
    const isTest = name && !/"(?:before|after) (?:all|each)" hook/.test(name);
    return [...keepFlags(args, SETTINGS), "--exit", file, ...(isTest ? ["--grep", `^${namePattern(name)}$`] : [])];
  },
};
