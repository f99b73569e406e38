import { execFileSync, spawn } from "node:child_process";
import { closeSync, lstatSync, mkdirSync, mkdtempSync, openSync, realpathSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { UsageError } from "../../core/errors.ts";

/** A sandbox's own folder, for scripts and sockets, and all that must end with it. */
export interface Control {
  dir: string;
  /** A named pipe that only Slipway writes to: its readers wake when the sandbox closes or Slipway dies. */
  lifeline: string;
  newFolder(): string;
  /** Returns a function that takes the request back. */
  onClose(end: () => unknown): () => void;
  assertOpen(): void;
  close(): Promise<void>;
}

/** Not under TMPDIR, which may be too long for a socket's path, or have a space that the runtime splits on. */
function controlRoot(): string {
  const uid = process.getuid?.();
  const root = join(realpathSync("/tmp"), `slipway-sandboxes-${uid}`);
  mkdirSync(root, { recursive: true, mode: 0o700 });
  const found = lstatSync(root);
  if (!found.isDirectory() || found.uid !== uid || found.mode & 0o077) {
    throw new UsageError(`${root} is open to another user, so the sandbox cannot use it.`, "Remove it, and try again.");
  }
  return root;
}

export function openControl(): Control {
  const dir = mkdtempSync(`${controlRoot()}/`);
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH}` };
  const lifeline = join(dir, "lifeline");
  execFileSync("mkfifo", [lifeline], { env });
  const held = openSync(lifeline, "r+");
  // Removes the folder even when Slipway is killed.
  const sweeper = spawn("/bin/sh", ["-c", 'read _; rm -rf "$0"', dir], {
    cwd: "/",
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  sweeper.unref();
  (sweeper.stdin as Socket).unref();

  const endings = new Set<() => unknown>();
  let folders = 0;
  let closing: Promise<void> | undefined;
  const assertOpen = (): void => {
    if (closing) throw new Error("The sandbox is closed.");
  };
  async function close(): Promise<void> {
    closeSync(held);
    await Promise.all([...endings].map((end) => end()));
    rmSync(dir, { recursive: true, force: true });
    sweeper.kill();
  }
  return {
    dir,
    lifeline,
    assertOpen,
    newFolder() {
      assertOpen();
      const folder = join(dir, String(++folders));
      mkdirSync(folder);
      return folder;
    },
    onClose(end) {
      endings.add(end);
      return () => endings.delete(end);
    },
    close() {
      closing ??= close();
      return closing;
    },
  };
}
