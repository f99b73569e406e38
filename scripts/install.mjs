// Runs before any dependency is there, so it imports only Node's own modules.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Runs a program in the project's root with its output on stderr, and exits if it fails. */
export function run(program, args) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  console.error(`${[program, ...args].join(" ")} failed${error ? `: ${error.message}` : "."}`);
  process.exit(2);
}

export function installWhenNeeded() {
  if (isInstalled()) return;
  console.error("Installing Slipway's dependencies…");
  // A global install from git passes its own settings down, and they would send these packages elsewhere.
  const here = ["--global=false", "--location=project", `--prefix=${root}`, "--dry-run=false"];
  const quiet = ["--no-audit", "--no-fund", "--loglevel=error"];
  run("npm", ["ci", "--include=dev", "--include=optional", "--ignore-scripts", ...here, ...quiet]);
}

/** Compares the lockfile with npm's record of what it installed. Optional packages differ by platform. */
function isInstalled() {
  const record = join(root, "node_modules", ".package-lock.json");
  if (!existsSync(record)) return false;
  const installed = JSON.parse(readFileSync(record, "utf8")).packages;
  const locked = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8")).packages;
  return Object.entries(locked).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}
