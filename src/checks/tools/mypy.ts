import { addFlags } from "./support/words.ts";
import type { Tool } from "./tool.ts";

const ERROR = /^([^:\n]+)(?::(\d+))?(?::(\d+))?(?::\d+:\d+)?: error: (.*?)(?: {2}\[([\w-]+)\])?$/gm;

export const mypy: Tool = {
  name: "mypy",
  kind: "types",
  matches: (program) => program === "mypy",
  versionArgs: ["--version"],
  // Its JSON needs 1.11, while every version has this format.
  rewrite: (args) => ({
    args: addFlags(args, ["--show-column-numbers", "--show-error-codes", "--no-pretty", "--no-color-output"]),
    capture: "stdout",
  }),
  read: (report, paths) => ({
    errors: [...report.matchAll(ERROR)].map(([, file = "", line, column, message = "", rule]) => ({
      message: paths.message(message),
      file: paths.file(file),
      line: line ? Number(line) : undefined,
      column: column ? Number(column) : undefined,
      rule,
    })),
  }),
};
