import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { defaultConfig } from "../../src/store/config/defaults.ts";
import { openSandbox } from "../../src/workspace/sandbox/sandbox.ts";
import { scratch } from "./repo.ts";

/** The settings that `openSandbox` needs, with these changes to the `sandbox` table. */
export function sandboxConfig(changes = {}) {
  return { sandbox: { ...defaultConfig().sandbox, ...changes }, commands: { deny: [] }, env: {} };
}

/** A real sandboxed place in `dir`, closed when the current test ends. `options` are those of `openSandbox`. */
export async function makePlace(dir, access = "write", options = {}) {
  const home = scratch();
  const found = spawnSync("git", ["rev-parse", "--path-format=absolute", "--git-common-dir"], { cwd: dir });
  const gitDir = found.status === 0 ? String(found.stdout).trim() : join(dir, ".git");
  const sandbox = await openSandbox({ config: sandboxConfig(), checkout: dir, gitDir, home, ...options });
  onTestFinished(() => sandbox.close());
  return sandbox.place({ dir, tmp: join(home, "tmp"), cache: join(home, "cache"), access });
}
