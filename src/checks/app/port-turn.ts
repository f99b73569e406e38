import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stateHome } from "../../store/home.ts";
import { type Lock, tryLockFile } from "../../store/lock.ts";

/** Waits for the turn to use fixed ports. One turn covers them all, as an app's ports show only once it has started. */
export async function takePortTurn(signal: AbortSignal): Promise<Lock> {
  await mkdir(stateHome(), { recursive: true });
  for (;;) {
    const turn = await tryLockFile(join(stateHome(), "fixed-ports.lock"));
    if (turn && !signal.aborted) return turn;
    turn?.release();
    await sleep(50, undefined, { signal });
  }
}
