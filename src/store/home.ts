import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

type Env = Record<string, string | undefined>;

/** Slipway's own installed files: `roles/`, `templates/` and `package.json`. */
export const packageRoot: string = fileURLToPath(new URL("../..", import.meta.url));

export function configHome(env: Env = process.env): string {
  return env.XDG_CONFIG_HOME || join(env.HOME || homedir(), ".config");
}

/** Lanes, package caches and what is known about endpoints. Lanes can hold unsaved work, so this is not a cache. */
export function stateHome(env: Env = process.env): string {
  return join(env.XDG_STATE_HOME || join(env.HOME || homedir(), ".local", "state"), "slipway");
}
