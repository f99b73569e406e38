import type { Tool } from "./tool.ts";

// Indented lines go on explaining the error above them.
const ERROR = /^(?:(\S.{0,1000}?)\((\d+),(\d+)\): )?error (TS\d+): (.*(?:\n {2}.*){0,50})/gm;

export const tsc: Tool = {
  name: "tsc",
  kind: "types",
  matches: (program) => ["tsc", "vue-tsc", "tsgo"].includes(program),
  watch: ["--watch", "-w"],
  probe: {
    entry: "/typescript/bin/tsc$|/bin/(?:vue-tsc|tsgo)(?:\\.js)?$",
    add: ["--pretty", "false"],
    captures: true,
  },
  read: (report, paths) => ({
    errors: [...report.matchAll(ERROR)].map(([, file, line, column, rule, message = ""]) => ({
      message: paths.message(message),
      ...(file && { file: paths.file(file), line: Number(line), column: Number(column) }),
      rule,
    })),
  }),
};
