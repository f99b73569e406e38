// Locks on files. The system frees one when its holder dies, however that happens.
import { closeSync, existsSync, ftruncateSync, mkdirSync, openSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { textIn } from "./files.ts";

export interface Lock {
  /** A child that inherits it keeps the lock, should it outlive this process. */
  fd: number;
  release(): void;
}

interface Native {
  tryLock(fd: number, options?: { shared: boolean }): boolean;
  unlock(fd: number): void;
}

/** Loaded at first use, which most commands that only look never come to. */
const native = (): Native => createRequire(import.meta.url)("fs-native-extensions");

/** Undefined when it is held, by this process or another. */
export function takeLock(path: string): Lock | undefined {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return lockOn(path);
}

export async function waitForLock(
  path: string,
  { pollMs = 5, signal }: { pollMs?: number; signal?: AbortSignal } = {},
): Promise<Lock> {
  for (;;) {
    signal?.throwIfAborted();
    const lock = takeLock(path);
    if (lock) return lock;
    await setTimeout(pollMs, undefined, { signal });
  }
}

export async function withLock<Result>(path: string, use: () => Promise<Result>): Promise<Result> {
  const lock = await waitForLock(path);
  try {
    return await use();
  } finally {
    lock.release();
  }
}

/** As `takeLock`, for a lock that others ask about with `isLocked` and `holderOf`. */
export async function tryLockFile(path: string): Promise<Lock | undefined> {
  // `isLocked` holds it for an instant, which must not pass for a holder.
  const lock = lockOn(path) ?? lockOn(await setTimeout(50, path));
  if (!lock) return undefined;
  try {
    ftruncateSync(lock.fd);
    writeSync(lock.fd, `${process.pid}\n`);
  } catch {
    // The number is only for messages. A full disk must not stand in the way of the lock.
  }
  return lock;
}

export async function isLocked(path: string): Promise<boolean> {
  if (!existsSync(path)) return false;
  const fd = openSync(path, "r");
  try {
    return !native().tryLock(fd, { shared: true });
  } finally {
    closeSync(fd);
  }
}

/** The process that last took the lock. */
export function holderOf(path: string): string {
  return textIn(path).trim() || "unknown";
}

function lockOn(path: string): Lock | undefined {
  const { tryLock, unlock } = native();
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
