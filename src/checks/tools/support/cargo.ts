import { join } from "node:path";
import type { Diagnostic } from "../../../core/evidence.ts";
import { ancestors } from "../../../workspace/git/paths.ts";
import type { Reading, Rewrite } from "../tool.ts";
import type { Paths } from "./paths.ts";
import { addFlags, dropFlags, jsonLines } from "./words.ts";

export interface CargoMessage {
  reason: string;
  target?: { name: string; src_path: string };
  manifest_path?: string;
  executable?: string | null;
  message?: {
    level: string;
    message: string;
    code: { code: string } | null;
    spans: { is_primary: boolean; file_name: string; line_start: number; column_start: number; label: string | null }[];
  };
}

export const isCargo = (subcommand: string) => (program: string, args: string[]) =>
  program === "cargo" && args.find((arg) => !/^[+-]/.test(arg)) === subcommand;

export function withJson(args: string[]): Rewrite {
  const kept = dropFlags(args, ["--message-format"]).filter(
    (arg) => !["--fix", "--allow-dirty", "--allow-staged"].includes(arg),
  );
  return { args: addFlags(kept, ["--message-format=json"]), capture: "stdout" };
}

/** Cargo's paths start at the workspace's root, wherever it was run. That is the package's folder, or one above it. */
export function sourceFile(name: string, manifest: string | undefined, paths: Paths): string {
  const folders = manifest ? [".", ...ancestors(paths.text(manifest))] : [];
  return folders.map((folder) => join(folder, name)).findLast((file) => paths.has(file)) ?? paths.file(name);
}

export function diagnosticOf(
  { message, manifest_path }: CargoMessage,
  level: string,
  paths: Paths,
): Diagnostic | undefined {
  // Summaries, such as "aborting due to 2 previous errors", have no span.
  const span = message?.spans.find((each) => each.is_primary);
  if (!span || message?.level !== level) return undefined;
  return {
    message: paths.message(span.label ? `${message.message}: ${span.label}` : message.message),
    file: sourceFile(span.file_name, manifest_path, paths),
    line: span.line_start,
    column: span.column_start,
    rule: message.code?.code,
  };
}

export function readDiagnostics(report: string, paths: Paths): Reading {
  const messages = jsonLines<CargoMessage>(report);
  // A file is compiled once for each target that holds it, and complained of each time.
  const atLevel = (level: string) => {
    const all = messages.flatMap((message) => diagnosticOf(message, level, paths) ?? []);
    return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
  };
  return { errors: atLevel("error"), warnings: atLevel("warning") };
}
