import type { Tool } from "./tool.ts";

const ANNOTATION =
  /^::(error|warning) title=([^,\n]*),file=([^,\n]*),line=(\d+),endLine=\d+,col=(\d+),endColumn=\d+::(.*)$/gm;

const unescaped = (text: string) => text.replace(/%(?:25|0D|0A|3A|2C)/g, decodeURIComponent);

export const biome: Tool = {
  name: "biome",
  kind: "lint",
  matches: (program, args) => program === "biome" && ["check", "ci", "lint", "format"].includes(args[0] ?? ""),
  watch: ["--watch"],
  probe: {
    entry: "/@biomejs/biome/bin/biome$",
    when: "^(?:check|ci|lint|format)(?: |$)",
    // Biome's JSON changes between versions, and older ones give no lines in it. This format is fixed.
    add: ["--reporter=github", "--max-diagnostics=65535"],
    drop: ["--write", "--fix", "--unsafe", "--apply", "--apply-unsafe"],
    dropWithValue: ["--reporter", "--reporter-file", "--max-diagnostics"],
    captures: true,
  },

  read(report, paths) {
    const found = [...report.matchAll(ANNOTATION)];
    const atLevel = (wanted: string) =>
      found
        .filter(([, level]) => level === wanted)
        .map(([, , rule, file = "", line, column, message = ""]) => ({
          message: paths.message(unescaped(message)),
          file: paths.file(unescaped(file)),
          line: Number(line),
          column: Number(column),
          rule,
        }));
    return { errors: atLevel("error"), warnings: atLevel("warning") };
  },
};
