import { readJestFormat } from "./support/jest-format.ts";
import { keepFlags, namePattern } from "./support/words.ts";
import type { Tool } from "./tool.ts";

export const vitest: Tool = {
  name: "vitest",
  kind: "unit",
  matches: (program, args) => program === "vitest" && !["bench", "list"].includes(args[0] ?? ""),
  watch: ["--watch", "-w", "watch", "dev"],
  probe: {
    entry: "/vitest/vitest\\.mjs$",
    when: "^(?!bench|list)",
    add: ["--reporter=default", "--reporter=json", "--outputFile.json={report}"],
    drop: ["-u", "--update"],
    dropWithValue: ["--reporter", "--outputFile", "--outputFile.json"],
    filter: "path",
  },
  read: readJestFormat,
  reproduce: (args, file, name) => [
    "run",
    file,
    ...keepFlags(args, ["--config", "-c", "--root", "--environment", "--mode"]),
    ...(name ? ["-t", `${namePattern(name)}$`] : []),
  ],
};
