import { inFolder } from "../../../core/shell.ts";
import type { Place } from "../../types.ts";
import { SetupError } from "../setup-error.ts";
import type { SetupCommand } from "./project.ts";

const TIMEOUT_SECONDS = 30 * 60;

export async function runSteps(place: Place, steps: SetupCommand[], signal?: AbortSignal): Promise<void> {
  for (const { command, cwd = ".", anonymous } of steps) {
    const result = await place.exec(command, { cwd, signal, setup: true, anonymous, timeoutSeconds: TIMEOUT_SECONDS });
    if (result.exitCode !== 0) throw new SetupError(inFolder(cwd, command), result);
  }
}
