import { goErrors } from "./support/go-errors.ts";
import type { Tool } from "./tool.ts";

export const goVet: Tool = {
  name: "go-vet",
  kind: "lint",
  matches: (program, args) => program === "go" && args[0] === "vet",
  versionArgs: ["version"],
  rewrite: (args) => ({ args, capture: "stderr" }),
  read: (report, paths) => ({ errors: goErrors(report, paths) }),
};
