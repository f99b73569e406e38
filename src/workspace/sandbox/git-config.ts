import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { textIn } from "../../store/files.ts";
import type { Rule } from "./rules.ts";
import { withoutUrlCredentials } from "./user.ts";

const SECRET_SETTING =
  /^[ \t]*(extraheader|[\w-]*(password|token)|smtppass)[ \t]*=.*$|^[ \t]*helper[ \t]*=[ \t"]*!.*$/gim;

/** Git must read its config, which can hold a token. Commands see a copy without it, kept in `folder`. */
export function hideGitCredentials(gitDir: string, folder: string): Rule[] {
  return configFiles(gitDir).flatMap((path, index) => {
    const text = textIn(path);
    const clean = withoutUrlCredentials(text).replace(SECRET_SETTING, "");
    if (clean === text) return [];
    const standIn = join(folder, `git-config-${index}`);
    writeFileSync(standIn, clean);
    return [{ path, access: "hidden", standIn }];
  });
}

/** A submodule's name can have slashes, so its git folder may be at any depth. */
function configFiles(folder: string): string[] {
  if (!existsSync(folder)) return [];
  if (existsSync(join(folder, "HEAD"))) return [join(folder, "config"), ...configFiles(join(folder, "modules"))];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap((entry) => configFiles(join(folder, entry.name)));
}
