import { addFlags, dropFlags } from "./support/words.ts";
import type { Tool } from "./tool.ts";

interface Violation {
  code: string | null;
  message: string;
  filename: string;
  location: { row: number; column: number };
}

export const ruff: Tool = {
  name: "ruff",
  kind: "lint",
  // `--diff` asks another question, and writes no report.
  matches: (program, args) => program === "ruff" && args[0] === "check" && !args.includes("--diff"),
  watch: ["--watch", "-w"],
  versionArgs: ["--version"],
  rewrite(args, report) {
    const kept = dropFlags(args, ["--output-format", "--output-file", "-o"]).filter(
      (arg) => !/^(?:--(?:no-)?fix(?:-only)?|--statistics|--silent|-s)$/.test(arg),
    );
    // Its config can turn fixing on, too.
    return { args: addFlags(kept, ["--no-fix", "--no-fix-only", "--output-format=json", `--output-file=${report}`]) };
  },
  read: (report, paths) => ({
    errors: (JSON.parse(report) as Violation[]).map(({ code, message, filename, location }) => ({
      message: paths.message(message),
      file: paths.file(filename),
      line: location.row,
      column: location.column,
      rule: code ?? undefined,
    })),
  }),
};
