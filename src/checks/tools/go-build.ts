import { goErrors } from "./support/go-errors.ts";
import type { Tool } from "./tool.ts";

export const goBuild: Tool = {
  name: "go-build",
  kind: "build",
  matches: (program, args) => program === "go" && args[0] === "build",
  versionArgs: ["version"],
  rewrite: (args) => ({ args, capture: "stderr" }),
  read: (report, paths) => ({ errors: goErrors(report, paths) }),
};
