import { existsSync } from "node:fs";
import { mkdir, realpath } from "node:fs/promises";
import { UsageError } from "../../core/errors.ts";
import { runGit } from "./run.ts";
import { readSettings, type Settings } from "./settings.ts";

export interface Located {
  root: string;
  /** Shared by all worktrees. */
  gitDir: string;
  /** Holds the `HEAD` and index of `root`. */
  ownGitDir: string;
  settings: Settings;
}

export async function locate(dir: string, create: boolean): Promise<Located> {
  if (create) await mkdir(dir, { recursive: true });
  else if (!existsSync(dir)) throw new UsageError(`The folder ${dir} does not exist.`, "Give -C an existing folder.");
  const folders = ["--show-toplevel", "--git-common-dir", "--absolute-git-dir"];
  const [version, found, config] = await Promise.all([
    runGit(dir, ["version"]),
    runGit(dir, ["rev-parse", "--path-format=absolute", ...folders], { allow: [128] }),
    runGit(dir, ["config", "--list", "-z"], { allow: [128] }),
  ]);
  requireVersion(version.stdout.toString());
  if (found.code !== 0) {
    if (!found.stderr.includes("not a git repository (or any")) {
      throw new UsageError(
        `git cannot work in ${dir}: ${found.stderr.trim()}`,
        "Nothing was changed. `git status` must work there first.",
      );
    }
    if (!create) throw new UsageError(`${dir} is not in a git repository.`, "Run `git init` there, or pass -C DIR.");
    const hasDefault = config.stdout.includes("init.defaultbranch\n");
    await runGit(dir, ["init", "-q", ...(hasDefault ? [] : ["-b", "main"])]);
    return locate(dir, false);
  }
  const lines = found.stdout.toString().split("\n", folders.length);
  const [root = "", gitDir = "", ownGitDir = ""] = await Promise.all(lines.map((path) => realpath(path)));
  return { root, gitDir, ownGitDir, settings: readSettings(config.stdout) };
}

export function requireVersion(banner: string): void {
  const [major = 0, minor = 0] = banner.match(/\d+/g)?.map(Number) ?? [];
  if (major > 2 || (major === 2 && minor >= 38)) return;
  throw new UsageError(`Slipway needs git 2.38 or newer, and found ${banner.trim()}.`, "Install a newer git.");
}
