import { fileURLToPath } from "node:url";
import { quote } from "../../core/shell.ts";

/** The command that runs one of Slipway's own programs, named relative to this folder. */
export function programCommand(path: string): string {
  return quote(process.execPath, fileURLToPath(new URL(path, import.meta.url)));
}
