import { parseJson } from "../../../core/json.ts";
import { escapePattern } from "../../../core/text.ts";
import { NAME_SEPARATOR } from "../tool.ts";

/** Matches a full name, whether the runner joins suites with a space or as we do. */
export const namePattern = (name: string): string => name.split(NAME_SEPARATOR).map(escapePattern).join(".{1,3}");

/** Only these flags, each with its value. */
export function keepFlags(args: string[], flags: string[]): string[] {
  return args.filter((arg, at) => flags.includes(arg.split("=")[0] ?? "") || flags.includes(args[at - 1] ?? ""));
}

/** Everything but these flags and their values. */
export function dropFlags(args: string[], flags: string[]): string[] {
  return args.filter((arg, at) => !flags.includes(arg.split("=")[0] ?? "") && !flags.includes(args[at - 1] ?? ""));
}

/** Adds flags ahead of a `--`, after which they would be another program's. */
export function addFlags(args: string[], flags: string[]): string[] {
  return args.toSpliced(args.includes("--") ? args.indexOf("--") : args.length, 0, ...flags);
}

/** The lines that are JSON objects. Tools mix them with plain text. */
export function jsonLines<T>(text: string): T[] {
  return text.split("\n").flatMap((line) => (line.startsWith("{") && parseJson<T>(line)) || []);
}
