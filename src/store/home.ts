import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export type Env = Record<string, string | undefined>;

/** Slipway's own installed files: `roles/`, `templates/` and `package.json`. */
export const packageRoot: string = fileURLToPath(new URL("../..", import.meta.url));

export const CLI: string = fileURLToPath(new URL("../cli/main.js", import.meta.url));

export function homeOf(env: Env): string {
  return env.HOME || homedir();
}

export function configHome(env: Env = process.env): string {
  return env.XDG_CONFIG_HOME || join(homeOf(env), ".config");
}

/** Lanes, package caches and what is known about endpoints. Lanes can hold unsaved work, so this is not a cache. */
export function stateHome(env: Env = process.env): string {
  return join(env.XDG_STATE_HOME || join(homeOf(env), ".local", "state"), "slipway");
}
