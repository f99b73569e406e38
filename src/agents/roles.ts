import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "../core/errors.ts";
import { unique } from "../core/lists.ts";
import type { Role } from "../core/role.ts";
import type { Warn } from "../store/config/layer.ts";
import { ownRoleName } from "../store/config/role-names.ts";
import { isFolder } from "../store/files.ts";
import { packageRoot } from "../store/home.ts";
import { isShareable } from "../store/inside.ts";
import { readTextFile } from "../store/read-file.ts";
import { type RoleFile, readRoleFile } from "./role-file.ts";
import { WEB_TOOLS } from "./web.ts";

export interface RoleOptions {
  /** A folder of role files that win over the project's. */
  agentsDir?: string;
  /** Told of each thing in a role file that is ignored. */
  warn?: Warn;
}

interface Folder {
  dir: string;
  /** A project's files must lie inside it: a link could put any file of the user's into a prompt. */
  project?: string;
  /** Written for another tool, so an unknown setting is only a warning. */
  foreign?: boolean;
  rename?(name: string): string;
}

const BUILT_IN = join(packageRoot, "roles");
const READING = ["Read", "Grep", "Glob"];
/** It alone has the web, and so it has no way to read a file. */
const WEB_ROLE = "deep-researcher";
const DEFAULT_TOOLS: Partial<Record<Role["output"], string[]>> = {
  work: ["Bash", "Read", "Edit", "Write"],
  qa: ["Bash", "Read"],
  inspection: ["Bash", ...READING],
};

/** The built-in roles, changed and added to by `.ai-team/agents/`, `.slipway/roles/` and `agentsDir`, in that order. */
export function loadRoles(root: string, { agentsDir, warn = () => {} }: RoleOptions = {}): Record<string, Role> {
  const folders: Folder[] = [
    { dir: BUILT_IN },
    { dir: join(root, ".ai-team", "agents"), project: root, foreign: true, rename: ownRoleName },
    { dir: join(root, ".slipway", "roles"), project: root },
  ];
  if (agentsDir) {
    if (!isFolder(agentsDir))
      throw new UsageError(`${agentsDir} is not a folder of role files.`, "Give --agents-dir an existing folder.");
    folders.push({
      dir: resolve(agentsDir),
      foreign: true,
      rename: (name) => (name === "worker" ? "developer" : name),
    });
  }

  const roles = new Map<string, Role>();
  for (const folder of folders) {
    for (const [name, path] of roleFiles(folder)) {
      const file = readRoleFile(path);
      if (file.problems.length > 0 && !folder.foreign)
        throw new UsageError(
          file.problems.join("\n"),
          "Mend the file, then run the same command again. Slipway's docs/roles.md describes it.",
        );
      for (const problem of file.problems) warn(`${problem} It is ignored.`);
      const note: Warn = (message) => warn(`${path}: ${message}`);
      const base = roles.get(name) ?? newRole(name, path, file, note);
      if (folder.dir !== BUILT_IN && !roles.has(name) && ["review", "inspection"].includes(base.output))
        base.joinsGate = true;
      roles.set(name, override(base, file, note));
    }
  }
  return Object.fromEntries([...roles].map(([name, role]) => [name, withAnswerGuide(role)]));
}

function roleFiles({ dir, project, rename = (name) => name }: Folder): Array<[name: string, path: string]> {
  if (!isFolder(dir)) return [];
  const names = readdirSync(dir).filter((name) => /^(?!\.|readme\.).+\.md$/i.test(name));
  return names.sort().map((fileName) => {
    const path = join(dir, fileName);
    const name = rename(fileName.slice(0, -".md".length).toLowerCase());
    // The name goes into request headers and file names.
    if (!/^[a-z0-9][\w-]*$/.test(name)) {
      throw new UsageError(`${path}: a role is named after its file.`, "Use only letters a to z, digits and dashes.");
    }
    if (project && existsSync(path) && !isShareable(project, path)) {
      throw new UsageError(
        `${path} is a link to a secret, or out of the project.`,
        "Copy the file in, or use --agents-dir.",
      );
    }
    return [name, path];
  });
}

function newRole(name: string, path: string, file: RoleFile, note: Warn): Role {
  if (!file.body) throw new UsageError(`${path}: a new role needs a prompt.`, "Write it below the frontmatter.");
  if (!file.output) note('it names no output, so it only advises. With "output: review" it joins the gate.');
  const output = file.output ?? "advice";
  return { name, description: name, output, prompt: file.body, tools: DEFAULT_TOOLS[output] ?? READING };
}

function override(base: Role, file: RoleFile, note: Warn): Role {
  if (file.output && file.output !== base.output) note(`the output of ${base.name} stays "${base.output}".`);
  const permitted = new Set(base.name === WEB_ROLE ? WEB_TOOLS : [...READING, ...(DEFAULT_TOOLS[base.output] ?? [])]);
  const asked = file.tools ?? base.tools;
  const refused = asked.filter((tool) => !permitted.has(tool));
  const who = base.name === WEB_ROLE ? "a role with the web" : `a role whose output is "${base.output}"`;
  if (refused.length > 0) note(`${who} cannot have ${refused.join(", ")}.`);
  return {
    ...base,
    description: file.description ?? base.description,
    prompt: file.body || base.prompt,
    tools: unique(asked).filter((tool) => permitted.has(tool)),
    provider: file.provider ?? base.provider,
    model: file.model ?? base.model,
    maxTurns: file.maxTurns ?? base.maxTurns,
    maxBudgetUsd: file.maxBudgetUsd ?? base.maxBudgetUsd,
  };
}

/** The schemas carry no descriptions, so every prompt, a project's own too, ends with the meaning of its fields. */
function withAnswerGuide(role: Role): Role {
  const guide = readTextFile(join(BUILT_IN, "answers", `${role.output}.md`)).trim();
  return { ...role, prompt: `${role.prompt}\n\n${guide}` };
}
