import type { Tool } from "./tool.ts";

interface FileReport {
  filePath: string;
  messages: { ruleId: string | null; severity: number; message: string; line?: number; column?: number }[];
}

export const eslint: Tool = {
  name: "eslint",
  kind: "lint",
  matches: (program) => program === "eslint",
  probe: {
    entry: "/eslint/bin/eslint\\.js$",
    add: ["--format=json", "--output-file={report}"],
    drop: ["--fix", "--fix-dry-run"],
    dropWithValue: ["--format", "-f", "--output-file", "-o", "--fix-type"],
  },

  read(report, paths) {
    const files: FileReport[] = JSON.parse(report);
    const withSeverity = (wanted: number) =>
      files.flatMap(({ filePath, messages }) =>
        messages
          .filter(({ severity }) => severity === wanted)
          .map(({ message, line, column, ruleId }) => {
            return {
              message: paths.message(message),
              file: paths.file(filePath),
              line,
              column,
              rule: ruleId ?? undefined,
            };
          }),
      );
    return { errors: withSeverity(2), warnings: withSeverity(1) };
  },
};
