import { join } from "node:path";
import { stateHome } from "../../store/home.ts";
import { type Lock, waitForLock } from "../../store/lock.ts";

/** Waits for the turn to use fixed ports. One turn covers them all, as an app's ports show only once it has started. */
export function takePortTurn(signal: AbortSignal): Promise<Lock> {
  return waitForLock(join(stateHome(), "fixed-ports.lock"), { pollMs: 50, signal });
}
