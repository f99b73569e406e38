// Heavy packages that a default install leaves out. They are the optional peer dependencies in package.json.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { UsageError } from "../core/errors.ts";
import { type NodeManager, nodeManager } from "../core/package-managers.ts";
import { quote } from "../core/shell.ts";
import { type Env, homeOf, packageRoot } from "./home.ts";

type Exports = string | { [condition: string]: Exports | undefined };

interface Manifest {
  version: string;
  main?: string;
  bin?: string | Record<string, string>;
  exports?: Exports;
  peerDependencies?: Record<string, string>;
}

const ADD: Record<NodeManager, string> = {
  npm: "npm install -D",
  pnpm: "pnpm add -D",
  yarn: "yarn add -D",
  bun: "bun add -d",
};

/** Its install script puts its program in place, and pnpm, for one, skips such scripts. */
const FOR_NPM_ONLY = "opencode-ai";

export function manifestIn(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/** For a Slipway that is no project's dependency. Unlike npx's cache or a clone's `node_modules`, it outlives an update. */
function ownFolder(env: Env): string {
  const data = env.XDG_DATA_HOME || join(homeOf(env), ".local", "share");
  return env.SLIPWAY_PACKAGES || join(data, "slipway-packages");
}

/** The folder of a package that is installed where `from` can import it. */
export function packageFrom(from: string, name: string): string | undefined {
  const searched = createRequire(join(from, "package.json")).resolve.paths(name) ?? [];
  const found = searched.map((folder) => join(folder, name)).find((path) => existsSync(join(path, "package.json")));
  return found && realpathSync(found);
}

export function findOptional(name: string, env: Env = process.env): string | undefined {
  return packageFrom(packageRoot, name) ?? packageFrom(ownFolder(env), name);
}

/** The one command that adds these packages to the Slipway at `root`. */
export function addCommand(names: string[], env: Env = process.env, root: string = packageRoot): string {
  const ranges = manifestIn(packageRoot).peerDependencies ?? {};
  const wanted = names.map((name) => (ranges[name] ? `'${name}@${ranges[name]}'` : name)).join(" ");
  const [project = "", inside] = root.split("/node_modules/");
  if (inside !== undefined && basename(dirname(project)) !== "_npx" && existsSync(join(project, "package.json"))) {
    const manager = nodeManager((file) => existsSync(join(project, file))) ?? "npm";
    if (manager === "npm" || !names.includes(FOR_NPM_ONLY)) return `cd ${quote(project)} && ${ADD[manager]} ${wanted}`;
  }
  return `npm install --prefix ${quote(ownFolder(env))} ${wanted}`;
}

/** Their folders. When any is missing, the error's hint is the one command that adds all that are. */
export function requireOptional(names: string[], env: Env = process.env): string[] {
  const folders = names.map((name) => findOptional(name, env));
  const missing = names.filter((_, index) => !folders[index]);
  if (missing.length === 0) return folders as string[];
  throw new UsageError(
    `This needs ${missing.join(" and ")}, which a default install of Slipway leaves out.`,
    `Run: ${addCommand(missing, env)}`,
  );
}

/** The one program that the package in `folder` installs. */
export function programIn(folder: string): string {
  const { bin = {} } = manifestIn(folder);
  return join(folder, typeof bin === "string" ? bin : (Object.values(bin)[0] ?? ""));
}

function entryIn(exports: Exports | undefined): string | undefined {
  if (typeof exports !== "object") return exports;
  return entryIn(exports["."] ?? exports.node ?? exports.import ?? exports.default);
}

/** Node 20 cannot resolve an import from another folder, so the package's entry is read from its manifest. */
export async function importOptional<Module>(name: string, env: Env = process.env): Promise<Module> {
  const [folder] = requireOptional([name], env) as [string];
  const entry = entryIn(manifestIn(folder).exports);
  const file = entry ? join(folder, entry) : createRequire(import.meta.url).resolve(folder);
  return import(pathToFileURL(file).href);
}
