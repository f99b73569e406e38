import { junit } from "./junit.ts";
import type { Tool } from "./tool.ts";

export const denoTest: Tool = {
  name: "deno-test",
  kind: "unit",
  matches: (program, args) => program === "deno" && args[0] === "test",
  watch: ["--watch"],
  probe: {
    standsInFor: "deno",
    entry: "/bin/deno$",
    when: "^test(?: |$)",
    add: ["--junit-path={report}"],
    dropWithValue: ["--junit-path"],
  },
  read: junit.read,
};
