import { isCargo, readDiagnostics, withJson } from "./support/cargo.ts";
import type { Tool } from "./tool.ts";

export const clippy: Tool = {
  name: "clippy",
  kind: "lint",
  matches: isCargo("clippy"),
  versionArgs: ["clippy", "--version"],
  rewrite: withJson,
  read: readDiagnostics,
};
