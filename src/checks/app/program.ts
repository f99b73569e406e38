import { fileURLToPath } from "node:url";

export const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** The command that runs one of Slipway's own programs, named relative to this folder. */
export function programCommand(path: string): string {
  return `${shellWord(process.execPath)} ${shellWord(fileURLToPath(new URL(path, import.meta.url)))}`;
}
