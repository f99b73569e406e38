import { existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { detectChecks } from "../../checks/detect.ts";
import { folderTree } from "../../checks/tree.ts";
import type { Check } from "../../core/evidence.ts";
import { EXIT } from "../../core/exit.ts";
import { loadConfig } from "../../store/config/load.ts";
import { starterFiles } from "../../store/config/starter.ts";
import { projectRoot } from "../../store/runs.ts";
import { GUARD_LINE, type Hook, installGuard } from "../../workspace/git/hooks.ts";
import { openRepo } from "../../workspace/git/repo.ts";
import { fields } from "../../workspace/git/run.ts";
import { printJson, say } from "../output.ts";
import type { CommonFlags } from "../surface/flags.ts";

export async function init({ projectDir = ".", hooks, json }: CommonFlags & { hooks?: boolean }): Promise<number> {
  // Refused before anything is written, when there is no repository for a hook.
  const repo = hooks ? await openRepo(projectDir) : undefined;
  mkdirSync(projectDir, { recursive: true });
  const root = projectRoot(projectDir);
  // Checks that another tool's config lists stay in force.
  const checks = loadConfig(root).checks ?? (await checksIn(root));
  const [created, kept]: [string[], string[]] = [[], []];
  for (const [name, text] of Object.entries(starterFiles(checks))) {
    const path = join(root, name);
    const exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
    (exists ? kept : created).push(name);
    if (exists) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: "wx" });
  }
  const hook = repo && (await installGuard(repo));

  if (json) printJson({ root, created, kept, checks, hook });
  else {
    for (const name of created) say(`Wrote ${name}`);
    for (const name of kept) say(`Kept ${name}, which was there already`);
    const commands = checks.map(({ command, cwd }) => `\n  ${command}${cwd ? ` (in ${cwd})` : ""}`).join("");
    say(commands ? `Checks:${commands}` : "No checks were found. The first task will add a test command.");
    if (hook) say(describeHook(root, hook));
  }
  return hook?.status === "refused" ? EXIT.failed : EXIT.ok;
}

async function checksIn(root: string): Promise<Check[]> {
  const tree = await folderTree(root);
  if (!existsSync(join(root, ".git"))) return detectChecks(tree);
  const listed = await (await openRepo(root)).git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  return detectChecks({ files: fields(listed), read: tree.read });
}

function describeHook(root: string, hook: Hook): string {
  if (hook.status === "refused")
    return `The guard was not installed: ${hook.reason}\nAdd this line to your pre-commit hook:\n  ${GUARD_LINE}`;
  const path = relative(root, hook.path);
  return hook.status === "present"
    ? `The guard is in ${path} already.`
    : `Wrote ${path}. It stops commits that change progress marks by hand.`;
}
