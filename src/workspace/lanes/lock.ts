import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { tryLock, unlock } from "fs-native-extensions";

export interface Lock {
  fd: number;
  release(): void;
}

/** Undefined when it is held, by this process or another. The system frees it when its holder dies. */
export function takeLock(path: string): Lock | undefined {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const fd = openSync(path, "a+");
  if (!tryLock(fd)) return void closeSync(fd);
  return {
    fd,
    release() {
      unlock(fd);
      closeSync(fd);
    },
  };
}

export async function withLock<T>(path: string, use: () => Promise<T>): Promise<T> {
  let lock = takeLock(path);
  while (!lock) lock = await setTimeout(5, path).then(takeLock);
  try {
    return await use();
  } finally {
    lock.release();
  }
}
