import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** The command lines of processes that work in one of these folders, or name one. It needs Linux's /proc. */
export function processesIn(...folders: string[]): string[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const command = attempt(() => readFileSync(`/proc/${pid}/cmdline`, "utf8")).replaceAll("\0", " ");
      const cwd = attempt(() => readlinkSync(`/proc/${pid}/cwd`));
      return folders.some((folder) => `${cwd} ${command}`.includes(folder)) ? [`${pid} ${command.slice(0, 200)}`] : [];
    });
}

/** A process may have just ended, or be another user's. */
function attempt(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}
