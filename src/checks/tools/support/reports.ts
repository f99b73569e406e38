import { lstat, readFile } from "node:fs/promises";

const REPORT_LIMIT_MB = 200;

/** Undefined unless it is a plain file: a sandboxed command could leave a link or a pipe in its place. */
export async function readReport(path: string): Promise<string | undefined> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  if (stats.size > REPORT_LIMIT_MB * 2 ** 20) throw new Error(`it is larger than ${REPORT_LIMIT_MB} MB`);
  return readFile(path, "utf8");
}
