import type { Place } from "../../../workspace/types.ts";
import type { ToolRun } from "./instrument.ts";
import { USE_VENV } from "./venv.ts";

const known = new Map<string, string | undefined>();

/** A Node tool's version comes with its report. Any other is asked for once in the life of this process. */
export async function versionOf(
  run: ToolRun | undefined,
  place: Place,
  signal?: AbortSignal,
): Promise<string | undefined> {
  if (!run?.call || !run.tool.versionArgs) return run?.version;
  const { launcher, cwd } = run.call;
  const command = [...launcher, ...run.tool.versionArgs].join(" ");
  const key = `${cwd}\n${command}`;
  if (!known.has(key)) {
    const { stdout, stderr } = await place.exec(`${USE_VENV}\n${command}`, { cwd, signal, timeoutSeconds: 30 });
    known.set(key, /\d+\.\d+(?:\.\d+)?/.exec(stdout + stderr)?.[0]);
  }
  return known.get(key);
}
