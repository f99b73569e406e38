import { isCargo, readDiagnostics, withJson } from "./support/cargo.ts";
import type { Tool } from "./tool.ts";

export const cargoCheck: Tool = {
  name: "cargo-check",
  kind: "types",
  matches: isCargo("check"),
  versionArgs: ["--version"],
  rewrite: withJson,
  read: readDiagnostics,
};
