import type { Diagnostic } from "../../../core/evidence.ts";
import type { Reading, Rewrite } from "../tool.ts";
import type { Paths } from "./paths.ts";
import { addFlags, dropFlags, jsonLines } from "./words.ts";

export interface CargoMessage {
  reason: string;
  target?: { src_path: string };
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

export function diagnosticOf({ message }: CargoMessage, level: string, paths: Paths): Diagnostic | undefined {
  // Summaries, such as "aborting due to 2 previous errors", have no span.
  const span = message?.spans.find((each) => each.is_primary);
  if (!span || message?.level !== level) return undefined;
  return {
    message: paths.message(span.label ? `${message.message}: ${span.label}` : message.message),
    file: paths.file(span.file_name),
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
