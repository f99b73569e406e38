import type { Diagnostic } from "../../../core/evidence.ts";
import type { Paths } from "./paths.ts";

const ERROR = /^(?:vet: )?([^\s:][^:\n]*\.go):(\d+)(?::(\d+))?: (.*(?:\n\t.*){0,50})/gm;

/** The compiler's and vet's common format. Vet's JSON is no use here: with it, vet always exits with 0. */
export function goErrors(text: string, paths: Paths): Diagnostic[] {
  return [...text.matchAll(ERROR)].map(([, file = "", line, column, message = ""]) => ({
    message: paths.message(message),
    file: paths.file(file),
    line: Number(line),
    column: column ? Number(column) : undefined,
  }));
}
