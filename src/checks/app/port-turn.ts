import { mkdir, open } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stateHome } from "../../store/home.ts";

/**
 * Waits for the turn to use fixed ports, and returns the way to give it up. There is one turn for all ports,
 * as nobody knows which an app opens until it has started. The system frees it when its holder dies.
 */
export async function takePortTurn(signal: AbortSignal): Promise<() => Promise<void>> {
  const { tryLock } = await import("fs-native-extensions");
  await mkdir(stateHome(), { recursive: true });
  const file = await open(join(stateHome(), "fixed-ports.lock"), "a+");
  try {
    while (!tryLock(file.fd)) await sleep(100, undefined, { signal });
  } catch (error) {
    await file.close();
    throw error;
  }
  return () => file.close();
}
