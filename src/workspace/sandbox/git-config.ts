import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { textIn } from "../../store/files.ts";
import { expandHome, from, realPath } from "./paths.ts";
import type { Rule } from "./rules.ts";
import { withoutUrlCredentials } from "./user.ts";

const SECRET_SETTING =
  /^[ \t]*(extraheader|[\w-]*(password|token)|smtppass)[ \t]*=.*$|^[ \t]*helper[ \t]*=[ \t"]*!.*$/gim;
const INCLUDE = /^[ \t]*path[ \t]*=[ \t"]*([^"#;\r\n]+)/gim;

/** Git must read its config, which can hold a token. Commands see a copy without it, kept in `folder`. */
export function hideGitCredentials(gitDir: string, folder: string, home: string): Rule[] {
  return withIncludes(configFiles(gitDir), home).flatMap((path, index): Rule[] => {
    const text = textIn(path);
    const clean = withoutUrlCredentials(text).replace(SECRET_SETTING, "");
    // Git passes over a file that is absent, as a hidden one is on Linux, but dies at one that is refused.
    if (clean === text) return process.platform === "darwin" ? [{ path, access: "read" }] : [];
    const standIn = join(folder, `git-config-${index}`);
    writeFileSync(standIn, clean);
    return [{ path, access: "hidden", standIn }];
  });
}

/** GitHub's checkout action, for one, keeps its token in an included file outside the repository. */
function withIncludes(files: string[], home: string): string[] {
  const found = new Set(files);
  for (const file of found) {
    for (const [, path = ""] of textIn(file).matchAll(INCLUDE)) {
      const included = realPath(from(dirname(file), expandHome(path.trim(), home)));
      if (textIn(included)) found.add(included);
    }
  }
  return [...found];
}

/** A submodule's name can have slashes, so its git folder may be at any depth. */
function configFiles(folder: string): string[] {
  if (!existsSync(folder)) return [];
  if (existsSync(join(folder, "HEAD"))) {
    const own = ["config", "config.worktree"].map((name) => join(folder, name)).filter(existsSync);
    return [...own, ...["modules", "worktrees"].flatMap((name) => configFiles(join(folder, name)))];
  }
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap((entry) => configFiles(join(folder, entry.name)));
}
