import { closeSync, existsSync, ftruncateSync, openSync, readFileSync, writeSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

export interface Lock {
  release(): void;
}

/** Undefined when another holds it. The system frees it when its holder dies, however that happens. */
export async function tryLockFile(path: string): Promise<Lock | undefined> {
  const { tryLock } = await import("fs-native-extensions");
  const fd = openSync(path, "a+");
  if (tryLock(fd)) return hold(fd);
  // `isLocked` holds it for an instant, which must not pass for a holder.
  await setTimeout(50);
  if (tryLock(fd)) return hold(fd);
  closeSync(fd);
  return undefined;
}

export async function isLocked(path: string): Promise<boolean> {
  if (!existsSync(path)) return false;
  const { tryLock } = await import("fs-native-extensions");
  const fd = openSync(path, "r");
  try {
    return !tryLock(fd, { shared: true });
  } finally {
    closeSync(fd);
  }
}

export async function lockFile(path: string): Promise<Lock> {
  const { waitForLock } = await import("fs-native-extensions");
  const fd = openSync(path, "a+");
  await waitForLock(fd);
  return hold(fd);
}

/** The process that last took the lock. */
export function holderOf(path: string): string {
  return readFileSync(path, "utf8").trim() || "unknown";
}

function hold(fd: number): Lock {
  try {
    ftruncateSync(fd);
    writeSync(fd, `${process.pid}\n`);
  } catch {
    // The number is only for messages. A full disk must not stand in the way of the lock.
  }
  return { release: () => closeSync(fd) };
}
