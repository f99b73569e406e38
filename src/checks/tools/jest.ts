import { readJestFormat } from "./support/jest-format.ts";
import { keepFlags, namePattern } from "./support/words.ts";
import type { Tool } from "./tool.ts";

export const jest: Tool = {
  name: "jest",
  kind: "unit",
  matches: (program, args) => program === "jest" || (program === "react-scripts" && args[0] === "test"),
  watch: ["--watch", "--watchAll"],
  probe: {
    entry: "/jest(?:-cli)?/bin/jest\\.js$|/react-scripts/scripts/test\\.js$",
    add: ["--json", "--outputFile={report}"],
    drop: ["--json", "-u", "--updateSnapshot"],
    dropWithValue: ["--outputFile"],
    filter: "pattern",
  },
  read: readJestFormat,
  reproduce: (args, file, name) => [
    ...keepFlags(args, ["--config", "-c", "--env", "--rootDir"]),
    ...["--runTestsByPath", file],
    ...(name ? ["-t", `^${namePattern(name)}$`] : []),
  ],
};
