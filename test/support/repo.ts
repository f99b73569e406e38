import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder that is removed when the current test ends. */
export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "slipway-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}

/** Writes each file; `null` removes one. */
export function writeFiles(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(dir, path);
    mkdirSync(dirname(file), { recursive: true });
    if (content === null) rmSync(file, { force: true });
    else writeFileSync(file, content);
  }
}

export function git(dir, ...args) {
  const settings = ["user.name=Test", "user.email=test@example.com", "maintenance.auto=false"].flatMap((pair) => [
    "-c",
    pair,
  ]);
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", [...settings, ...args], { cwd: dir, env, encoding: "utf8", stdio: "pipe" }).trimEnd();
}

function commitAll(dir, files, message) {
  writeFiles(dir, files);
  git(dir, "add", "-A");
  git(dir, "commit", "--allow-empty", "-qm", message);
}

export function commit(dir, files, message = "Change") {
  commitAll(dir, files, message);
  return git(dir, "rev-parse", "HEAD");
}

/** A real repository on `main`, with these files in its first commit. */
export function makeRepo(files = {}) {
  const dir = join(scratch(), "project");
  mkdirSync(dir);
  git(dir, "init", "-qb", "main", "--template=");
  commitAll(dir, files, "Start");
  return dir;
}
